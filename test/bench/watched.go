package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// measureWatched compares throughput with and without Prometheus and a console, each of which asks every second.
func measureWatched(ctx context.Context) error {
	var rates [2][]float64
	for range *rounds {
		for i, watched := range []bool{false, true} {
			s, err := startVenue(ctx)
			if err != nil {
				return err
			}
			watching, stop := context.WithCancel(ctx)
			ended := make(chan error, 1)
			go func() {
				defer close(ended)
				if watched {
					ended <- watch(watching)
				}
			}()
			r, err := load{sessions: 4, requests: 250_000, window: 256}.drive(ctx, fixAddress)
			stop()
			err = errors.Join(err, <-ended)
			if s.stop(); err != nil {
				return err
			}
			rates[i] = append(rates[i], r.perSecond)
		}
	}
	alone, watched := median(rates[0]), median(rates[1])
	fmt.Printf("4 sessions flat out: %.0f/s alone, %.0f/s scraped and with a console open (%.3f times)\n", alone, watched, watched/alone)
	return nil
}

// watch asks for what the console's overview does, and for a book, until ctx ends.
func watch(ctx context.Context) error {
	token, err := os.ReadFile(filepath.Join(*isolated, "venue-data", "admin.token"))
	for ticks := time.Tick(time.Second); err == nil; {
		since := url.QueryEscape(time.Now().Add(-2 * time.Second).Format(time.RFC3339))
		err = get(ctx, "/metrics", "")
		for _, path := range []string{"whoami", "status", "market", "alerts", "sessions", "cutovers", "stats?since=" + since, "instruments/A/book"} {
			err = errors.Join(err, get(ctx, "/api/v1/"+path, strings.TrimSpace(string(token))))
		}
		if ctx.Err() != nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return err
		case <-ticks:
		}
	}
	return err
}

func get(ctx context.Context, path, token string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://127.0.0.1:9879"+path, http.NoBody)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	if _, err = io.Copy(io.Discard, response.Body); response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", path, response.Status)
	}
	return errors.Join(err, response.Body.Close())
}
