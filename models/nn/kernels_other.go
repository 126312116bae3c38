//go:build !amd64 || purego

package nn

func acceleratedKernels() []kernelSet { return nil }
