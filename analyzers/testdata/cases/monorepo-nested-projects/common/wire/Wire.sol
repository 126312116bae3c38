// SPDX-License-Identifier: MIT
                        

library Wire {
    function out(address to, uint256 amount) internal {
        (bool ok, ) = to.call{value: amount}("");
        require(ok);
    }
}
