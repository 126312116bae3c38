package mutate

import (
	"strings"
	"testing"

	"solward/solc/solctest"
)

const header = `pragma solidity ^0.8.0;
interface Token { function transfer(address to, uint amount) external returns (bool); }
contract Shop {
    address owner; bool busy; Token token; address[] members; mapping(address => uint) due;
    modifier boss() { require(msg.sender == owner); _; }
    modifier once() { require(!busy); busy = true; _; busy = false; }
    function f(address to, uint n) external `

func TestEachOperatorMakesATwinThatCompiles(t *testing.T) {
	for operator, change := range map[string][2]string{
		"move a write after a call": {`once { due[to] = 0; token.transfer(to, n); }`, ` { {} token.transfer(to, n); due[to] = 0; }`},
		"drop a lock":               {`once { token.transfer(to, n); due[to] = 0; }`, ` { token.transfer(to, n); due[to] = 0; }`},
		"drop a loop bound":         {`{ require(members.length < 9); members.push(to); }`, `{ {} members.push(to); }`},
		"drop a result check":       {`{ (bool ok,) = to.call{value: n}(""); require(ok); }`, `{ (bool ok,) = to.call{value: n}(""); {} }`},
		"let a difference wrap":     {`{ require(n <= due[to]); due[to] -= n; }`, `{ {} unchecked { due[to] -= n; } }`},
		"trust tx.origin":           {`{ require(msg.sender == owner); owner = to; }`, `{ require(tx.origin == owner); owner = to; }`},
		"drop a guard":              {`boss { owner = to; }`, ` { owner = to; }`},
	} {
		t.Run(operator, func(t *testing.T) {
			unit := solctest.Source(t, header+change[0]+"}")
			twin := Make(unit, 1)
			if len(twin.Mutations) != 1 || twin.Mutations[0].Operator != operator || twin.Mutations[0].Function != "f" {
				t.Fatalf("mutations = %v", twin.Mutations)
			}
			text := twin.Texts[unit.Sources[0].Path]
			if got := strings.TrimPrefix(text, header); got != change[1]+"}" {
				t.Errorf("twin = %s", got)
			}
			if problems := solctest.Source(t, text).Problems; len(problems) > 0 {
				t.Errorf("the twin does not compile: %v", problems)
			}
		})
	}
}
