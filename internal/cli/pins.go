package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/trust"
)

func (a *app) pinsCommand() *cobra.Command {
	return group("pins", "Manage the key that is trusted for each registry", a.pinsList(), a.pinsAdd(), a.pinsForget())
}

func (a *app) pinsList() *cobra.Command {
	command := &cobra.Command{Use: "list", Short: "Show the pinned keys", Args: takes(0, 0, "no arguments")}
	asJSON := command.Flags().Bool("json", false, "print JSON")
	command.RunE = func(*cobra.Command, []string) error {
		file, err := trust.DefaultPins()
		if err != nil {
			return err
		}
		pins, err := file.All()
		if err != nil {
			return err
		}
		if *asJSON {
			a.printExact(trust.EncodePins(pins))
			return nil
		}
		if len(pins) == 0 {
			a.note("no keys are pinned")
		}
		for _, url := range slices.Sorted(maps.Keys(pins)) {
			render.Pin(a.stdout, url, pins[url])
		}
		return nil
	}
	return command
}

func (a *app) pinsAdd() *cobra.Command {
	command := &cobra.Command{
		Use:   "add [URL] KEY",
		Short: "Trust a key that you got from a registry's operator",
		Long: `Trust a key that you got from a registry's operator. It replaces the key that
was pinned, if any. URL defaults to NPC_VERIFY_API_URL.`,
		Args: takes(1, 2, "a KEY, with or without a URL before it"),
	}
	stolen := command.Flags().Bool("compromised", false,
		"the key that this replaces was stolen, so reject the saved answers that it signed")
	command.RunE = func(_ *cobra.Command, args []string) error {
		key, err := trust.ParseKey(args[len(args)-1])
		if err != nil {
			return err
		}
		file, url, err := pinsFor(args[:len(args)-1])
		if err != nil {
			return err
		}
		if err := file.Approve(url, key, *stolen); err != nil {
			return withPinAdvice(err, url)
		}
		fmt.Fprintf(a.stdout, "pinned %s for %s\n", npcwire.FormatPublicKey(key), url)
		return nil
	}
	return command
}

func (a *app) pinsForget() *cobra.Command {
	command := &cobra.Command{
		Use:   "forget [URL]",
		Short: "Remove all that is pinned for a registry",
		Long: `Remove all that is pinned for a registry. The next question will trust whatever
key it presents. URL defaults to NPC_VERIFY_API_URL.`,
		Args: takes(0, 1, "at most one URL"),
	}
	command.RunE = func(_ *cobra.Command, args []string) error {
		file, url, err := pinsFor(args)
		if err != nil {
			return err
		}
		if err := file.Forget(url); err != nil {
			return withPinAdvice(err, url)
		}
		fmt.Fprintf(a.stdout, "forgot the keys of %s\n", url)
		return nil
	}
	return command
}

// pinsFor returns the pin file, and the registry that an optional argument names.
func pinsFor(args []string) (file trust.PinFile, url string, err error) {
	if len(args) > 0 {
		url = args[0]
	}
	if url, err = trust.RegistryURL(url); err != nil {
		return file, "", err
	}
	file, err = trust.DefaultPins()
	return file, url, err
}

func withPinAdvice(err error, url string) error {
	switch {
	case errors.Is(err, trust.ErrRetiredKey):
		return fmt.Errorf("%w; to trust it again, first run: assay pins forget %s", err, url)
	case errors.Is(err, trust.ErrNotPinned):
		return fmt.Errorf("%w; see: assay pins list", err)
	case errors.Is(err, trust.ErrPinsUnwritable):
		return fmt.Errorf("%w; set ASSAY_HOME to a writable folder, or use --trust-key", err)
	}
	return err
}
