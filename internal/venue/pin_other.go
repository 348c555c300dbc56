//go:build !linux

package venue

import "errors"

func pinThread(int) error { return errors.New("--pin-cpu needs Linux") }
