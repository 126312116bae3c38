// Package chain reads from the node that the user names. No error of it holds any part of the node's URL,
// which often carries a key.
package chain

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/rpc"

	"solward/internal/fault"
)

const (
	timeout = 30 * time.Second
	retries = 3
	// limitExceeded is the error code of EIP-1474 for too many requests.
	limitExceeded = -32005
)

// A Node is a JSON-RPC endpoint. It is safe for concurrent use.
type Node struct {
	// Pause is the wait before the first retry of a rate-limited request. It doubles each time.
	Pause time.Duration

	client  *rpc.Client
	secrets *regexp.Regexp
}

// Dial prepares a node. Over HTTP it sends nothing yet.
func Dial(ctx context.Context, endpoint string) (*Node, error) {
	parsed, err := url.Parse(endpoint)
	if err != nil || parsed.Host == "" || !slices.Contains([]string{"http", "https", "ws", "wss"}, parsed.Scheme) {
		return nil, errors.New("--rpc needs a URL that starts with http://, https://, ws:// or wss://")
	}
	node := &Node{Pause: 500 * time.Millisecond, secrets: secretsOf(parsed)}
	// A redirect would send the request, and the URL as its referrer, to a host that the user did not name.
	direct := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if node.client, err = rpc.DialOptions(limited, endpoint, rpc.WithHTTPClient(direct)); err != nil {
		return nil, node.describe(ctx, "the connection", err)
	}
	return node, nil
}

// Close ends the connection.
func (n *Node) Close() { n.client.Close() }

// secretsOf matches each piece of a URL that may be a key, as it is written and as a server would decode it.
func secretsOf(endpoint *url.URL) *regexp.Regexp {
	const shortestKey = 4
	password, _ := endpoint.User.Password()
	decodedQuery, _ := url.QueryUnescape(endpoint.RawQuery)
	parts := []string{
		endpoint.User.String(), endpoint.User.Username(), password, endpoint.Hostname(),
		endpoint.Path, endpoint.EscapedPath(), endpoint.RawQuery, decodedQuery,
	}
	pieces := strings.FieldsFunc(strings.Join(parts, "/"), func(r rune) bool { return strings.ContainsRune("/&=:.", r) })
	pieces = append(slices.DeleteFunc(pieces, func(piece string) bool { return len(piece) < shortestKey }), endpoint.Hostname()+":", endpoint.Host)
	slices.SortFunc(pieces, func(a, b string) int { return len(b) - len(a) })
	for index, piece := range pieces {
		pieces[index] = regexp.QuoteMeta(strings.ToValidUTF8(piece, "\ufffd"))
	}
	return regexp.MustCompile("(?i)" + strings.Join(pieces, "|"))
}

func (n *Node) request(ctx context.Context, result any, method string, args ...any) error {
	for attempt := 0; ; attempt++ {
		limited, cancel := context.WithTimeout(ctx, timeout)
		err := n.client.CallContext(limited, result, method, args...)
		cancel()
		if err == nil {
			return nil
		} else if !isRateLimit(err) || attempt == retries {
			return n.describe(ctx, method, err)
		}
		select {
		case <-time.After(n.Pause << attempt):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func isRateLimit(err error) bool {
	if status, ok := errors.AsType[rpc.HTTPError](err); ok {
		return status.StatusCode == http.StatusTooManyRequests
	}
	refusal, ok := errors.AsType[rpc.Error](err)
	return ok && (refusal.ErrorCode() == limitExceeded || refusal.ErrorCode() == http.StatusTooManyRequests)
}

// describe turns the failure of a request into an error that is fit to show.
func (n *Node) describe(ctx context.Context, request string, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	} else if isRateLimit(err) {
		return fault.New(fault.RateLimited, "the node limits the rate of requests, and refused %s %d times", request, retries+1)
	} else if errors.Is(err, context.DeadlineExceeded) {
		return fault.New(fault.NodeFailed, "the node did not answer %s within %s", request, timeout)
	} else if status, ok := errors.AsType[rpc.HTTPError](err); ok {
		return fault.New(fault.NodeFailed, "the node answered %s with HTTP %d %s", request, status.StatusCode, http.StatusText(status.StatusCode))
	} else if transport, ok := errors.AsType[*url.Error](err); ok {
		err = transport.Err
	}
	return fault.New(fault.NodeFailed, "%s failed: %.300s", request, n.secrets.ReplaceAllString(err.Error(), "…"))
}

// Code returns an account's code.
func (n *Node) Code(ctx context.Context, account common.Address) ([]byte, error) {
	return n.bytes(ctx, "eth_getCode", account, "latest")
}

// Storage returns a word of an account's storage.
func (n *Node) Storage(ctx context.Context, account common.Address, slot string) ([]byte, error) {
	return n.bytes(ctx, "eth_getStorageAt", account, slot, "latest")
}

// Call returns what a contract answers, without sending a transaction.
func (n *Node) Call(ctx context.Context, contract common.Address, input []byte) ([]byte, error) {
	return n.bytes(ctx, "eth_call", map[string]any{"to": contract, "data": hexutil.Bytes(input)}, "latest")
}

func (n *Node) bytes(ctx context.Context, method string, args ...any) ([]byte, error) {
	var result hexutil.Bytes
	err := n.request(ctx, &result, method, args...)
	return result, err
}

// object returns JSON, or nil for null. It stays raw because go-ethereum's types refuse the transactions of other chains.
func (n *Node) object(ctx context.Context, method string, args ...any) (json.RawMessage, error) {
	var result json.RawMessage
	if err := n.request(ctx, &result, method, args...); err != nil || string(result) == "null" {
		return nil, err
	}
	return result, nil
}
