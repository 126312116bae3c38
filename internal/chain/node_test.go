package chain

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"solward/internal/fault"
)

const keyedPath = "/v2/PathSecret?apikey=Query%2BSecret"

func dial(t *testing.T, server *httptest.Server) *Node {
	t.Helper()
	t.Cleanup(server.Close)
	node, err := Dial(t.Context(), strings.Replace(server.URL, "://", "://user:PasswordSecret@", 1)+keyedPath)
	if err != nil {
		t.Fatal(err)
	}
	node.Pause = 0
	return node
}

func answer(out http.ResponseWriter, member string) {
	fmt.Fprintf(out, `{"jsonrpc": "2.0", "id": 1, %s}`, member)
}

func TestFailuresAreNamedAndHideTheKey(t *testing.T) {
	echo := func(request *http.Request) string {
		_, password, _ := request.BasicAuth()
		return request.RequestURI + " " + strings.ToLower(request.URL.Query().Get("apikey")) + " " + password
	}
	for name, test := range map[string]struct {
		want   fault.Code
		handle http.HandlerFunc
	}{
		"status":    {fault.NodeFailed, func(out http.ResponseWriter, r *http.Request) { http.Error(out, echo(r), http.StatusUnauthorized) }},
		"throttled": {fault.RateLimited, func(out http.ResponseWriter, r *http.Request) { http.Error(out, echo(r), http.StatusTooManyRequests) }},
		"over quota": {fault.RateLimited, func(out http.ResponseWriter, _ *http.Request) {
			answer(out, `"error": {"code": -32005, "message": "no"}`)
		}},
		"refusal": {fault.NodeFailed, func(out http.ResponseWriter, r *http.Request) {
			answer(out, fmt.Sprintf(`"error": {"code": -1, "message": %q}`, echo(r)))
		}},
		"web page":  {fault.NodeFailed, func(out http.ResponseWriter, _ *http.Request) { fmt.Fprint(out, "<html>") }},
		"bad value": {fault.NodeFailed, func(out http.ResponseWriter, _ *http.Request) { answer(out, `"result": "0x1"`) }},
		"hang-up":   {fault.NodeFailed, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }},
	} {
		_, err := dial(t, httptest.NewServer(test.handle)).Code(t.Context(), common.Address{})
		if err == nil || fault.Of(err).Code != test.want || strings.Contains(strings.ToLower(err.Error()), "secret") {
			t.Errorf("%s: got %v, want %s without a secret", name, err, test.want)
		}
	}
	if _, err := Dial(t.Context(), "node"+keyedPath); err == nil || strings.Contains(err.Error(), "Secret") {
		t.Errorf("a URL without a scheme gave %v", err)
	}
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the request reached another server") }))
	defer other.Close()
	if _, err := dial(t, httptest.NewServer(http.RedirectHandler(other.URL, http.StatusTemporaryRedirect))).Code(t.Context(), common.Address{}); err == nil {
		t.Error("a redirect must fail")
	}
}

func TestARateLimitIsWaitedOut(t *testing.T) {
	var requests atomic.Int32
	node := dial(t, httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, _ *http.Request) {
		if requests.Add(1) <= retries {
			out.WriteHeader(http.StatusTooManyRequests)
			return
		}
		answer(out, `"result": "0x00"`)
	})))
	if code, err := node.Code(t.Context(), common.Address{}); err != nil || len(code) != 1 {
		t.Errorf("got %x, %v", code, err)
	}
}

func TestReceiptsComeOneByOneFromANodeWithoutBlockReceipts(t *testing.T) {
	hash := fmt.Sprintf("%q", common.Hash{1}.Hex())
	answers := map[string]string{
		"eth_getBlockByNumber":      `"result": {"hash": ` + hash + `, "transactions": [{"hash": ` + hash + `}]}`,
		"eth_getBlockReceipts":      `"error": {"code": -32601, "message": "no such method"}`,
		"eth_getTransactionReceipt": `"result": {"gasUsed": "0x1"}`,
	}
	node := dial(t, httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, request *http.Request) {
		var call struct{ Method string }
		if err := json.NewDecoder(request.Body).Decode(&call); err != nil {
			t.Error(err)
		}
		answer(out, answers[call.Method])
	})))
	if objects, err := node.ByNumber(t.Context(), 1); err != nil || len(objects) != 2 || !strings.Contains(string(objects[1]), "gasUsed") {
		t.Errorf("got %s, %v", objects, err)
	}
}
