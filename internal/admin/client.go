package admin

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"fixvenue/config"
)

// Client makes calls of the API. A path is what follows Prefix.
type Client func(ctx context.Context, method, path string, body []byte) (answer, error)

// Call makes a call, and returns the JSON of its answer.
func (c Client) Call(ctx context.Context, method, path string, body []byte) (json.RawMessage, error) {
	a, err := c(ctx, method, path, body)
	var failed failure
	switch {
	case err != nil:
		return nil, err
	case a.Status == http.StatusOK && json.Valid(a.Body):
		return a.Body, nil
	case json.Unmarshal(a.Body, &failed) == nil && failed.Error != "":
		return nil, errors.New(failed.Error)
	}
	return nil, fmt.Errorf("the answer, %d %.80q, is not from the API; check the address, and whether it needs https", a.Status, a.Body)
}

// Segment escapes a name for a path.
func Segment(name string) string { return strings.ReplaceAll(url.PathEscape(name), ".", "%2E") }

// OverHTTP returns a client of the admin port at an address such as https://host:9879.
func OverHTTP(address, token string, trust *tls.Config) (Client, error) {
	base, err := url.Parse(address)
	switch {
	case err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "":
		return nil, fmt.Errorf("%q is not an admin port's URL; write one such as https://venue.example:9879", address)
	case base.Scheme == "http" && !config.IsLoopback(net.JoinHostPort(base.Hostname(), "0")):
		return nil, fmt.Errorf("the token would reach %s in clear; use https", base.Host)
	}
	client := &http.Client{
		Transport:     &http.Transport{TLSClientConfig: trust, DialContext: (&net.Dialer{Timeout: writeWait}).DialContext, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Timeout:       rotateWait + time.Second,
	}
	return func(ctx context.Context, method, path string, body []byte) (answer, error) {
		r, err := http.NewRequestWithContext(ctx, method, base.Scheme+"://"+base.Host+strings.TrimSuffix(base.Path, "/")+Prefix+path, bytes.NewReader(body))
		if err != nil {
			return answer{}, err
		}
		r.Header.Set("Authorization", "Bearer "+token)
		response, err := client.Do(r)
		if err != nil {
			return answer{}, fmt.Errorf("%w; check that the venue is running, its admin address, and for https the certificate to trust", err)
		}
		defer func() { _ = response.Body.Close() }()
		text, err := io.ReadAll(response.Body)
		return answer{response.StatusCode, text}, err
	}, nil
}
