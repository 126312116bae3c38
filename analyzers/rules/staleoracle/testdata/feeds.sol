pragma solidity ^0.8.20;

interface Feed {
    function latestRoundData() external view returns (uint80, int256, uint256, uint256, uint80);
    function latestAnswer() external view returns (int256);
    function latestTimestamp() external view returns (uint256);
}

interface Pyth {
    struct Price { int64 price; uint64 confidence; int32 exponent; uint256 time; }
    function getPriceUnsafe(bytes32 id) external view returns (Price memory);
    function getPriceNoOlderThan(bytes32 id, uint256 age) external view returns (Price memory);
}

contract Faults {
    Feed private feed;
    Pyth private pyth;

    function timeIgnored() external view returns (uint256) {
        (, int256 answer, , , ) = feed.latestRoundData(); // want warning "however old"
        require(answer > 0);
        return uint256(answer);
    }

    function timeOnlySet() external view returns (uint256) {
        (uint80 round, int256 answer, , uint256 time, uint80 answered) = feed.latestRoundData(); // want "however old"
        require(answer > 0 && time > 0 && time <= block.timestamp && answered >= round);
        return uint256(answer);
    }

    function oldInterface(uint256 amount) external view returns (uint256) {
        return amount * uint256(feed.latestAnswer()); // want
    }

    function signIgnored(uint256 amount) external view returns (uint256) {
        (, int256 answer, , uint256 time, ) = feed.latestRoundData(); // want "above zero"
        require(block.timestamp - time <= 1 hours);
        return amount * uint256(answer);
    }

    function unsafe() external view returns (int64) {
        return pyth.getPriceUnsafe(0).price; // want
    }

    function tried() external view returns (uint256) {
        try feed.latestRoundData() returns (uint80, int256 answer, uint256, uint256, uint80) { // want
            return uint256(answer);
        } catch {
            return 0;
        }
    }
}

contract Sound {
    Feed private feed;
    Feed private sequencer;
    Pyth private pyth;
    uint256 private heartbeat;

    function checked() external view returns (uint256) {
        (, int256 answer, , uint256 time, ) = feed.latestRoundData();
        validate(answer, time);
        return uint256(answer);
    }

    function validate(int256 answer, uint256 time) private view {
        if (answer <= 0 || time + heartbeat < block.timestamp) revert();
    }

    function twoCalls() external view returns (int256 answer) {
        answer = feed.latestAnswer();
        require(answer > 0 && feed.latestTimestamp() > block.timestamp - 1 days);
    }

    function wrapper() external view returns (int256 answer, uint256 time) {
        (, answer, , time, ) = feed.latestRoundData();
    }

    function verdict() external view returns (bool isValid, uint256 price) {
        (, int256 answer, , uint256 time, ) = feed.latestRoundData();
        return (answer > 0 && block.timestamp - time < heartbeat, uint256(answer));
    }

    function isUp() external view returns (bool) {
        (, int256 down, uint256 since, , ) = sequencer.latestRoundData();
        return down == 0 && block.timestamp - since > 1 hours;
    }

    function fresh() external view returns (int64) {
        return pyth.getPriceNoOlderThan(0, 60).price;
    }
}
