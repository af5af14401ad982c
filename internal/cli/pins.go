package cli

import (
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/internal/trust"
)

func (a *app) pinsCommand() *cobra.Command {
	return group("pins", "Manage the key that is trusted for each registry", a.pinsList(), a.pinsAdd(), a.pinsForget())
}

func (a *app) pinsList() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use: "list", Short: "Show the pinned keys", Args: takes(0, 0, "no arguments"),
		RunE: func(*cobra.Command, []string) error {
			file, err := trust.DefaultPins()
			if err != nil {
				return err
			}
			pins, err := file.All()
			if err != nil {
				return err
			}
			if asJSON {
				a.printExact(trust.EncodePins(pins))
				return nil
			}
			if len(pins) == 0 {
				a.note("no keys are pinned")
			}
			for _, url := range slices.Sorted(maps.Keys(pins)) {
				pin := pins[url]
				fmt.Fprintf(a.stdout, "%s\n  current   %s  %s\n", printable.Escape(url), npcwire.FormatPublicKey(pin.Current.Public), printable.Escape(pin.Current.ID))
				for _, key := range pin.Retired {
					state := "retired"
					if key.Disowned {
						state = "disowned"
					}
					fmt.Fprintf(a.stdout, "  %-8s  %s  %s  %s\n", state, npcwire.FormatPublicKey(key.Public), printable.Escape(key.ID), npcwire.FormatTime(key.RetiredAt))
				}
				if pin.Binds {
					fmt.Fprintln(a.stdout, "  answers must be bound to their question")
				}
			}
			return nil
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func (a *app) pinsAdd() *cobra.Command {
	var stolen bool
	command := &cobra.Command{
		Use:   "add [URL] KEY",
		Short: "Trust a key that you got from a registry's operator",
		Long: `Trust a key that you got from a registry's operator. It replaces the key that
was pinned, if any. URL defaults to NPC_VERIFY_API_URL.`,
		Args: takes(1, 2, "a KEY, with or without a URL before it"),
		RunE: func(_ *cobra.Command, args []string) error {
			key, err := trust.ParseKey(args[len(args)-1])
			if err != nil {
				return err
			}
			file, url, err := pinsFor(args[:len(args)-1])
			if err == nil {
				err = file.Approve(url, key, stolen)
			}
			if err == nil {
				fmt.Fprintf(a.stdout, "pinned %s for %s\n", npcwire.FormatPublicKey(key), url)
			}
			return err
		},
	}
	command.Flags().BoolVar(&stolen, "compromised", false, "the key that this replaces was stolen, so reject the saved answers that it signed")
	return command
}

func (a *app) pinsForget() *cobra.Command {
	return &cobra.Command{
		Use:   "forget [URL]",
		Short: "Remove all that is pinned for a registry",
		Long: `Remove all that is pinned for a registry. The next question will trust whatever
key it presents. URL defaults to NPC_VERIFY_API_URL.`,
		Args: takes(0, 1, "at most one URL"),
		RunE: func(_ *cobra.Command, args []string) error {
			file, url, err := pinsFor(args)
			if err == nil {
				err = file.Forget(url)
			}
			if err == nil {
				fmt.Fprintf(a.stdout, "forgot the keys of %s\n", url)
			}
			return err
		},
	}
}

// pinsFor returns the pin file, and the registry that an optional argument names.
func pinsFor(args []string) (file trust.PinFile, url string, err error) {
	if len(args) > 0 {
		url = args[0]
	}
	if url, err = trust.RegistryURL(url); err == nil {
		file, err = trust.DefaultPins()
	}
	return file, url, err
}
