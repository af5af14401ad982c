package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/trust"
	"github.com/assay/assay/npc"
)

func (a *app) pinsCommand() *cobra.Command {
	return group("pins", "Manage the key and the log that are trusted for each registry",
		a.pinsList(), a.pinsAdd(), a.pinsApproveLog(), a.pinsForget())
}

func (a *app) pinsList() *cobra.Command {
	command := &cobra.Command{Use: "list", Short: "Show the pinned keys and logs", Args: takes(0, 0, "no arguments")}
	asJSON := command.Flags().Bool("json", false, "print the keys as JSON")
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
		return a.printPinsAndLogs(pins)
	}
	return command
}

func (a *app) printPinsAndLogs(pins map[string]npc.Pin) error {
	file, err := trust.DefaultCheckpoints()
	if err != nil {
		return err
	}
	logs, err := file.Load()
	if err != nil {
		return err
	}
	render.Pins(a.stdout, pins, logs)
	return nil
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
		url, err := registryNamedIn(args[:len(args)-1])
		if err != nil {
			return err
		}
		file, err := trust.DefaultPins()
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

func (a *app) pinsApproveLog() *cobra.Command {
	command := &cobra.Command{
		Use:   "approve-log [URL] ORIGIN",
		Short: "Accept the new log that a registry has started",
		Long: `Accept the new log that a registry has started, as after a restore that lost
entries. Those may have been revocations, so first ask the operator what was lost.
ORIGIN is the new log's name. URL defaults to NPC_VERIFY_API_URL.`,
		Args: takes(1, 2, "an ORIGIN, with or without a URL before it"),
	}
	command.RunE = func(_ *cobra.Command, args []string) error {
		origin := strings.TrimSpace(args[len(args)-1])
		url, err := registryNamedIn(args[:len(args)-1])
		if err != nil {
			return err
		}
		file, err := trust.DefaultCheckpoints()
		if err != nil {
			return err
		}
		if err := file.Approve(url, origin); err != nil {
			return withPinAdvice(err, url)
		}
		fmt.Fprintf(a.stdout, "approved the log %s for %s\n", origin, url)
		return nil
	}
	return command
}

func (a *app) pinsForget() *cobra.Command {
	command := &cobra.Command{
		Use:   "forget [URL]",
		Short: "Remove all that is pinned for a registry",
		Long: `Remove all that is pinned for a registry. The next question will trust whatever
key it presents. If it is the same registry as before, its log must still hold
all that it held. URL defaults to NPC_VERIFY_API_URL.`,
		Args: takes(0, 1, "at most one URL"),
	}
	alsoCheckpoint := command.Flags().Bool("checkpoint", false,
		"also delete the checkpoint of its log, so that a rollback goes unnoticed")
	command.RunE = func(_ *cobra.Command, args []string) error {
		url, err := registryNamedIn(args)
		if err != nil {
			return err
		}
		if err := trust.Forget(url, *alsoCheckpoint); err != nil {
			return withPinAdvice(err, url)
		}
		fmt.Fprintf(a.stdout, "forgot the keys of %s\n", url)
		if *alsoCheckpoint {
			fmt.Fprintln(a.stdout, "deleted the checkpoint of its log")
		}
		return nil
	}
	return command
}

// registryNamedIn returns the URL in an optional argument, or else the environment's.
func registryNamedIn(args []string) (string, error) {
	if len(args) == 0 {
		return trust.RegistryURL("")
	}
	return trust.RegistryURL(args[0])
}

func withPinAdvice(err error, url string) error {
	switch {
	case errors.Is(err, trust.ErrRetiredKey):
		return fmt.Errorf("%w; to trust it again, first run: assay pins forget %s", err, url)
	case errors.Is(err, trust.ErrNotPinned):
		return fmt.Errorf("%w; see: assay pins list", err)
	case errors.Is(err, trust.ErrPinsUnwritable):
		return fmt.Errorf("%w; set ASSAY_HOME to a writable folder, or use --trust-key", err)
	case errors.Is(err, trust.ErrCheckpointsUnwritable):
		return fmt.Errorf("%w; set ASSAY_HOME to a writable folder", err)
	case errors.Is(err, trust.ErrNotAnOrigin):
		return fmt.Errorf("%w; copy it from the message of assay ask, and confirm it with the operator", err)
	}
	return err
}
