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

	"fixvenue/internal/bench"
	"fixvenue/internal/sandbox"
)

// measureWatched compares throughput with and without Prometheus and a console, each of which asks every second.
func measureWatched(ctx context.Context) error {
	f, err := compare(ctx, onVenue(four, func(ctx context.Context, v *bench.Venue) (figures, error) {
		stop := meanwhile(ctx, func(ctx context.Context) error { return watch(ctx, v.Cluster.Venue) })
		f, err := drive(ctx, firstRow(), v.Members)
		return f, errors.Join(err, stop())
	}), loaded(four, firstRow()))
	if err == nil {
		row{name: "4 sessions flat out, scraped and with a console, requests/s", figure: f[0][perSecond], beside: f[1][perSecond], against: "unwatched", least: 0.97}.print()
	}
	return err
}

// watch asks for what the console's overview does, and for a book, until ctx ends.
func watch(ctx context.Context, v *sandbox.Venue) error {
	token, err := os.ReadFile(filepath.Join(v.DataDir, "admin.token"))
	for ticks := time.Tick(time.Second); err == nil; {
		since := url.QueryEscape(time.Now().Add(-2 * time.Second).Format(time.RFC3339))
		err = get(ctx, v.Admin+"/metrics", "")
		for _, path := range []string{"whoami", "status", "market", "alerts", "sessions", "cutovers", "stats?since=" + since, "instruments/S1/book"} {
			err = errors.Join(err, get(ctx, v.Admin+"/api/v1/"+path, strings.TrimSpace(string(token))))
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

func get(ctx context.Context, page, token string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+page, http.NoBody)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	if _, err = io.Copy(io.Discard, response.Body); response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", page, response.Status)
	}
	return errors.Join(err, response.Body.Close())
}
