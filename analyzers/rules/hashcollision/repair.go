package hashcollision

import "solward/analyzers/fix"

// encodeWithLengths hashes the values in the ABI's own encoding, which says how long each is.
func encodeWithLengths(at fix.Site) [][]fix.Fix {
	if !at.Node.CallsBuiltin("abi.encodePacked") || !isHash(at.Node.Parent) {
		return nil
	}
	return [][]fix.Fix{{fix.New("Use abi.encode, which changes the hash", fix.Replace(at.Node.Child("expression"), "abi.encode"))}}
}
