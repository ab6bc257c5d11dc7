package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"bicorn/frontend"
)

// A generateCmd is the command generate, with its flags.
type generateCmd struct {
	*app
	seed, count   uint64
	dir, language string
	memory, fault bool
}

func generateCommand(a *app) *cobra.Command {
	f := &generateCmd{app: a}
	cmd := &cobra.Command{
		Use:   "generate",
		Short: "Write random programs",
		Long: `Write random, well-formed programs with loops, recursion, globals and every operator.
Program number I of a batch is the program of seed N+I.`,
		Example: `  bicorn generate --seed 7                            print one program
  bicorn generate --seed 1 --count 500 --out-dir gen  write gen/random-1.vimp and so on`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if f.language != frontend.VIMP && f.language != frontend.C {
				return fmt.Errorf("--language must be vimp or c, not %q", f.language)
			}
			if (f.memory || f.fault) && f.language != frontend.C {
				return errors.New("--memory and --fault need --language c")
			}
			if f.dir == "" && cmd.Flags().Changed("count") {
				f.dir = "."
			}
			for i := range f.count {
				if err := errors.Join(cmd.Context().Err(), f.generate(f.seed+i)); err != nil {
					return err
				}
			}
			return nil
		},
	}
	cmd.Flags().Uint64Var(&f.seed, "seed", 1, "the seed `N` of the first program")
	cmd.Flags().Uint64Var(&f.count, "count", 1, "write `K` files and list them, instead of printing one program")
	cmd.Flags().StringVarP(&f.dir, "out-dir", "o", "", "the `folder` for the files (default the current one)")
	cmd.Flags().StringVar(&f.language, "language", frontend.VIMP, "write `vimp|c`; the C has no undefined behaviour")
	cmd.Flags().BoolVar(&f.memory, "memory", false, "C: use arrays, structs, pointers, strings and the heap")
	cmd.Flags().BoolVar(&f.fault, "fault", false, "C: like --memory, and plant one fault of memory, which a comment marks")
	return cmd
}

func (f *generateCmd) generate(seed uint64) error {
	text := frontend.Generate(seed)
	if f.memory || f.fault {
		text = frontend.GenerateMemory(seed, f.fault)
	} else if f.language == frontend.C {
		text = frontend.GenerateC(seed)
	}
	if f.dir == "" {
		_, err := io.WriteString(f.stdout, text)
		return err
	}
	if err := os.MkdirAll(f.dir, 0o777); err != nil {
		return err
	}
	path := filepath.Join(f.dir, fmt.Sprintf("random-%d.%s", seed, f.language))
	if err := f.writeText(path, text); err != nil {
		return err
	}
	_, err := fmt.Fprintln(f.stdout, path)
	return err
}
