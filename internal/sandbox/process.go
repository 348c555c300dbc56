package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"

	"fixvenue/internal/child"
)

// Process is a fixvenue that was started.
type Process struct {
	*child.Process
	admin string
}

var greeting = regexp.MustCompile(`fixvenue is ready|msg=ready`)

// Ready waits until /readyz says so and the process has printed its greeting, which proves that the answer was its own.
func (p *Process) Ready(ctx context.Context) error {
	return p.Await(ctx, func(ctx context.Context) error {
		status, body, err := p.Get(ctx, "/readyz")
		if err == nil && (status != http.StatusOK || !greeting.MatchString(p.Output())) {
			err = fmt.Errorf("/readyz says %d %q", status, body)
		}
		return err
	})
}

// Get returns the status and the body of a page on the admin port.
func (p *Process) Get(ctx context.Context, path string) (int, string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+p.admin+path, http.NoBody)
	if err != nil {
		return 0, "", err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, "", err
	}
	body, err := io.ReadAll(response.Body)
	return response.StatusCode, string(body), errors.Join(err, response.Body.Close())
}
