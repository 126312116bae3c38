package project

import "fmt"

// The limits of what is read. Each lies far above the largest published projects, which hold some thousand files,
// and whose files import a few hundred.
const (
	// MaxFileSize is in bytes.
	MaxFileSize = 8 << 20
	// maxImports bounds the files that one imports, directly or not, and so also how deep imports go.
	maxImports = 2000
	// maxFiles bounds the sources that one search finds.
	maxFiles = 50_000
)

var (
	errTooLarge       = fmt.Errorf("it is larger than the limit of %d MB", MaxFileSize>>20)
	errTooManyImports = fmt.Errorf("it imports more than the limit of %d files, directly or not", maxImports)
	errTooManyFiles   = fmt.Errorf("there are more than the limit of %d Solidity files; check the folders one by one", maxFiles)
)
