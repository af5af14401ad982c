package npc

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/assay/assay/internal/format/logwire"
)

// catchUpPause gives a replica that is slightly behind the time to catch up.
const catchUpPause = 250 * time.Millisecond

// againstHistory calls try with what the client knows about logs. After an error that an honest
// registry can cause for a moment, it fetches the key list anew and tries once more.
func againstHistory[Result any](
	ctx context.Context, c *Client, earlier []EarlierCheckpoint, try func(history) (*Result, error),
) (*Result, error) {
	return patiently(ctx, c, func() (*Result, error) {
		known, err := c.loadHistory(earlier)
		if err != nil {
			return nil, err
		}
		result, err := try(known)
		if !mayPass(err) {
			return result, err
		}
		if err := sleep(ctx, catchUpPause); err != nil {
			return nil, err
		}
		if err := c.keys.expire(ctx); err != nil {
			return nil, err
		}
		return try(known)
	})
}

// mayPass reports whether an error may be due to a replica that is behind, or to a key list that is out of date.
func mayPass(err error) bool {
	if conflict, ok := errors.AsType[*LogConflictError](err); ok {
		return conflict.Kind != Fork
	}
	return errors.Is(err, logwire.ErrOtherKey) || errors.Is(err, errUnlistedLog)
}

// patiently calls try again after each rate limit, for as long as [Config.MaxWait] allows.
func patiently[Result any](ctx context.Context, c *Client, try func() (Result, error)) (Result, error) {
	var waited time.Duration
	for {
		result, err := try()
		refusal, refused := errors.AsType[*StatusError](err)
		if !refused || refusal.Status != http.StatusTooManyRequests {
			return result, err
		}
		waited += refusal.RetryAfter
		if waited > c.config.MaxWait {
			return result, err
		}
		if c.config.OnWait != nil {
			c.config.OnWait(refusal.RetryAfter)
		}
		if err := sleep(ctx, refusal.RetryAfter); err != nil {
			return result, err
		}
	}
}

func sleep(ctx context.Context, delay time.Duration) error {
	select {
	case <-time.After(delay):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
