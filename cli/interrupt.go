package cli

import "context"

// untilInterrupted returns what work does, or gives up on it once ctx ends. It is for work that cannot be
// stopped, such as baking a large level. That goes on until the process exits, so it must write nothing.
func untilInterrupted[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var made, none T
	if ctx.Err() != nil {
		return none, context.Cause(ctx)
	}
	done := make(chan error, 1)
	go func() {
		var err error
		made, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return made, err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}

// readInterruptibly is untilInterrupted for reading a file, whose faults are bad usage.
func readInterruptibly[T any](ctx context.Context, read func() (T, error)) (T, error) {
	return untilInterrupted(ctx, func() (T, error) {
		made, err := read()
		return made, usageError(err)
	})
}
