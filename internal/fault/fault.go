// Package fault names the reasons for which one input of `solward scan` or `solward tx` has no result.
package fault

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// A Code is the stable name of a reason.
type Code string

// The codes.
const (
	Unreadable     Code = "unreadable"
	TooLarge       Code = "too-large"
	BadJSON        Code = "bad-json"
	NotHex         Code = "not-hex"
	OddHex         Code = "odd-hex"
	NoCode         Code = "no-code"
	CreationCode   Code = "creation-code"
	NoContract     Code = "no-contract"
	BadTransaction Code = "bad-transaction"
	NeedsRPC       Code = "needs-rpc"
	EmptyAccount   Code = "empty-account"
	ProxyLoop      Code = "proxy-loop"
	NotFound       Code = "not-found"
	RateLimited    Code = "rate-limited"
	NodeFailed     Code = "node-failed"
	// Internal is a fault of solward's own.
	Internal Code = "internal"
)

// An Error is a message with a code.
type Error struct {
	Code    Code   `json:"error"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// New formats an Error.
func New(code Code, format string, values ...any) error {
	return &Error{code, fmt.Sprintf(format, values...)}
}

// OfJSON describes an error of decoding in the user's terms, not in Go's.
func OfJSON(err error) error {
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !ok:
		return New(BadJSON, "not valid JSON: %v", err)
	case mismatch.Field == "":
		return New(BadJSON, "expected a JSON object, not this %s", mismatch.Value)
	}
	return New(BadJSON, "%q cannot be this %s", strings.ToLower(mismatch.Field), mismatch.Value)
}

// Of gives any error a code.
func Of(err error) *Error {
	if named, ok := errors.AsType[*Error](err); ok {
		return &Error{named.Code, err.Error()}
	}
	return &Error{Internal, err.Error()}
}
