// Solward-lab trains solward's models and measures the product. Users of solward never need it.
package main

import (
	"context"
	"os"
	"os/signal"
	"path/filepath"

	"github.com/spf13/cobra"

	"solward/lab/corpus"
)

// folders holds the values of --data and --cache.
var folders corpus.Folders

// root is the top command. Each subcommand's file adds itself in an init function.
var root = &cobra.Command{
	Use:          "solward-lab",
	Short:        "Train solward's models and measure the product",
	SilenceUsage: true,
}

func main() {
	if err := run(); err != nil {
		os.Exit(1)
	}
}

func run() error {
	flags := root.PersistentFlags()
	flags.StringVar(&folders.Data, "data", filepath.Join("..", "shared", "data"), "folder of the data sets")
	flags.StringVar(&folders.Cache, "cache", defaultCache(), "folder for unpacked data and compiler output (or SOLWARD_LAB_CACHE)")

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	return root.ExecuteContext(ctx)
}

func defaultCache() string {
	if folder := os.Getenv("SOLWARD_LAB_CACHE"); folder != "" {
		return folder
	}
	base, err := os.UserCacheDir()
	if err != nil {
		base = os.TempDir()
	}
	return filepath.Join(base, "solward-lab")
}
