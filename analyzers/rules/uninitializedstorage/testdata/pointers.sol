pragma solidity ^0.4.24;

contract Pointers {
    struct Game { address player; uint256 number; }

    Game private current;
    Game[] private games;
    mapping(address => Game) private byPlayer;

    function unset(uint256 number) public {
        Game game; // want "`current`"
        game.number = number;
    }

    function array(uint256 number) public {
        uint256[] storage numbers; // want
        numbers.push(number);
    }

    function setLater(uint256 number) public {
        Game storage game;
        game = current;
        game.number = number;
    }

    function setAtOnce(uint256 number) public {
        Game game = byPlayer[msg.sender];
        game.number = number;
    }

    function passed(uint256 number) public { fill(current, number); }

    function fill(Game storage game, uint256 number) private { game.number = number; }
}
