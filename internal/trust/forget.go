package trust

import "errors"

// Forget removes the user's pin for a registry, and frees its address for another log.
// With alsoCheckpoint it deletes the log's checkpoint too, so that a rollback goes unnoticed.
func Forget(url string, alsoCheckpoint bool) error {
	pins, err := DefaultPins()
	if err != nil {
		return err
	}
	checkpoints, err := DefaultCheckpoints()
	if err != nil {
		return err
	}
	forgetLog := checkpoints.Forget
	if alsoCheckpoint {
		forgetLog = checkpoints.Delete
	}
	hadLog, err := forgetLog(url)
	if err != nil {
		return err
	}
	err = pins.Forget(url)
	// Under a configured key, a registry has a checkpoint and no pin.
	if hadLog && errors.Is(err, ErrNotPinned) {
		return nil
	}
	return err
}
