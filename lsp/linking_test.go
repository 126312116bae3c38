package lsp_test

import (
	"context"
	"os/exec"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"solward/analyzers"
	"solward/lsp"
	"solward/lsp/lsptest"
	"solward/solc/project"
)

const (
	coinType = `pragma solidity ^0.8.0;
interface ICoin { function transfer(address, uint256) external returns (bool); function issue(address) external; }`
	coin = `pragma solidity ^0.8.0; import "./ICoin.sol";
contract Coin is ICoin {
    address private immutable desk = msg.sender;
    mapping(address => uint256) private held;
    function issue(address to) external { require(msg.sender == desk); held[to] += 1; }
    function transfer(address to, uint256 amount) external returns (bool) { held[msg.sender] -= amount; held[to] += amount; return true; }
}`
	desk = `pragma solidity ^0.8.0; import "./ICoin.sol";
contract Desk {
    ICoin private coin; constructor(ICoin ours) { coin = ours; }
    mapping(address => uint256) private due;
    function buy() external { due[msg.sender] += 1; coin.issue(msg.sender); }
    function take() external {
        uint256 amount = due[msg.sender];
        due[msg.sender] = 0;
        coin.transfer(msg.sender, amount);
    }
}`
)

// A slowProject links only when it is let.
type slowProject struct {
	*analyzers.Engine
	gate chan struct{}
}

func (e slowProject) Link(ctx context.Context, draft *analyzers.Inspection, base *project.Snapshot) (*analyzers.Inspection, error) {
	select {
	case <-e.gate:
		return e.Engine.Link(ctx, draft, base)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func TestEditsWaitForNoSibling(t *testing.T) {
	engine := slowProject{realEngine(), make(chan struct{})}
	s := connect(t, lsp.Options{Engine: engine}).initialize(nil)
	s.write("ICoin.sol", coinType)
	s.write("Coin.sol", coin)
	opened := s.open("Desk.sol", desk)
	s.expect(opened, "unchecked-call:9")
	engine.gate <- struct{}{}
	s.eventually(opened)

	// The last verdict stands until the next, so nothing flickers.
	s.replace(opened, "function take", "\n    function take")
	s.expect(opened)
}

func TestSiblingsRefreshEachOther(t *testing.T) {
	s := start(t)
	s.write("ICoin.sol", coinType)
	token, user := s.open("Coin.sol", coin), s.open("Desk.sol", desk)
	s.must(s.Await(s.ctx, func(heard *lsptest.Heard) bool {
		return heard.Statuses[user].State == "ready" && !heard.Statuses[user].Linking
	}))
	s.expect(user)
	s.replace(token, "return true;", "return amount > 0;")
	s.eventually(user, "unchecked-call:9")
	s.replace(token, "return amount > 0;", "return true;")
	s.eventually(user)

	// A second implementer makes the token unknown, although no file that was read has changed.
	s.write("Twin.sol", strings.Replace(coin, "contract Coin", "contract Twin", 1))
	s.eventually(user, "unchecked-call:9")
}

func TestHoverSaysWhoCanDriveAFunction(t *testing.T) {
	s := start(t)
	s.write("ICoin.sol", coinType)
	s.write("Desk.sol", desk)
	token := s.open("Coin.sol", coin)
	s.must(s.Await(s.ctx, func(heard *lsptest.Heard) bool {
		return heard.Statuses[token].State == "ready" && !heard.Statuses[token].Linking
	}))
	wantParts(t, s.hover(s.At(token, "issue")), "`desk`: granted by the deployer", "via `Desk.buy`: anyone")

	user := s.open("Desk.sol", desk)
	s.replace(user, "function buy()", "function purchase()")
	s.must(s.DidSave(s.ctx, &protocol.DidSaveTextDocumentParams{TextDocument: protocol.TextDocumentIdentifier{URI: user}}))
	// The server takes messages in order, so the save has been seen once this is answered.
	s.hover(s.At(token, "issue"))
	s.must(s.Await(s.ctx, func(heard *lsptest.Heard) bool {
		return heard.Statuses[token].State == "ready" && !heard.Statuses[token].Linking
	}))
	wantParts(t, s.hover(s.At(token, "issue")), "via `Desk.purchase`: anyone")
}

func TestLostGuardFollowsHead(t *testing.T) {
	const guarded = `pragma solidity ^0.8.0;
contract Log {
    address private immutable owner = msg.sender;
    event Said();
    function say() external { require(msg.sender == owner); emit Said(); }
}`
	s := start(t)
	git := func(args ...string) {
		command := exec.CommandContext(s.ctx, "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}, args...)...)
		command.Dir = s.root
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	s.write("Log.sol", guarded)
	git("init")
	git("add", ".")
	git("commit", "-m", "guarded")
	opened := s.open("Log.sol", guarded)
	s.expect(opened)
	s.replace(opened, "require(msg.sender == owner);", "")
	s.eventually(opened, "lost-guard:5")

	s.write("Log.sol", s.Text(opened))
	git("commit", "-am", "open")
	s.eventually(opened)
}
