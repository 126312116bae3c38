// Package abis checks the table of well-known functions against the ABIs that their makers publish on npm.
package abis

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/ethereum/go-ethereum/accounts/abi"

	"solward/analyzers/standards"
	"solward/lab/corpus"
)

// Check prints each function's roles beside the publisher's own names, and fails if one has no published form that fits.
func Check(ctx context.Context, folders corpus.Folders, out io.Writer) error {
	functions := standards.Functions()
	slices.SortFunc(functions, func(a, b *standards.Function) int {
		return cmp.Or(cmp.Compare(a.Standard.Name, b.Standard.Name), cmp.Compare(a.Signature, b.Signature))
	})
	published, wrong := map[string]map[string][]abi.Method{}, 0
	for _, function := range functions {
		if len(function.Standard.Packages) == 0 {
			fmt.Fprintf(out, "%s: %s has no published ABI to check against\n", function.Standard.Name, function.Signature)
			continue
		}
		var methods []abi.Method
		for _, release := range function.Standard.Packages {
			if published[release] == nil {
				folder, err := corpus.Package(ctx, folders, release)
				if err == nil {
					published[release], err = methodsIn(folder)
				}
				if err != nil {
					return err
				}
			}
			methods = append(methods, published[release][function.Signature]...)
		}
		i := slices.IndexFunc(methods, func(method abi.Method) bool { return fits(function, method) })
		if i < 0 {
			wrong++
			fmt.Fprintf(out, "%s: %s fits none of %d published forms\n", function.Standard.Name, function.Signature, len(methods))
			continue
		}
		fmt.Fprintf(out, "%s: %s%v %v\n", function.Standard.Name, methods[i].RawName,
			paired(function.Arguments, namesOf(methods[i].Inputs)), paired(function.Results, namesOf(methods[i].Outputs)))
	}
	if wrong > 0 {
		return fmt.Errorf("%d of %d functions are not as published", wrong, len(functions))
	}
	return nil
}

func fits(function *standards.Function, method abi.Method) bool {
	hasResults := len(function.Results) == 0 || len(function.Results) == len(namesOf(method.Outputs))
	return function.IsView == method.IsConstant() && len(function.Arguments) == len(namesOf(method.Inputs)) && hasResults
}

func paired(roles []standards.Role, names []string) (pairs []string) {
	for i, role := range roles {
		if role != "" {
			pairs = append(pairs, fmt.Sprintf("%s=%s", role, names[i]))
		}
	}
	return pairs
}

func namesOf(arguments abi.Arguments) (names []string) {
	for _, argument := range arguments {
		if argument.Type.T != abi.TupleTy {
			names = append(names, argument.Name)
			continue
		}
		for i, member := range argument.Type.TupleElems {
			names = append(names, namesOf(abi.Arguments{{Name: argument.Type.TupleRawNames[i], Type: *member}})...)
		}
	}
	return names
}

// methodsIn reads every JSON file that is an ABI, or an artifact that holds one.
func methodsIn(folder string) (map[string][]abi.Method, error) {
	methods := map[string][]abi.Method{}
	return methods, filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".json" {
			return err
		}
		text, _ := os.ReadFile(path) // A folder may have such a name too.
		var artifact struct{ ABI json.RawMessage }
		if json.Unmarshal(text, &artifact) == nil {
			text = artifact.ABI
		}
		described, _ := abi.JSON(bytes.NewReader(text)) // Other JSON has no methods.
		for _, method := range described.Methods {
			methods[method.Sig] = append(methods[method.Sig], method)
		}
		return nil
	})
}
