package main

import (
	"errors"
	"log/slog"

	"github.com/spf13/cobra"
)

// logFlags choose how a process logs to standard error.
type logFlags struct {
	format logFormat
	level  slog.Level
}

func (f *logFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().TextVar(&f.format, "log-format", logFormat("text"), "`format` of the log: text or json")
	cmd.Flags().TextVar(&f.level, "log-level", slog.LevelInfo, "the least `level` logged: debug, info, warn or error")
}

func (f *logFlags) logger(cmd *cobra.Command) *slog.Logger {
	options := &slog.HandlerOptions{Level: f.level}
	if f.format == "json" {
		return slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), options))
	}
	return slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), options))
}

type logFormat string

func (f logFormat) MarshalText() ([]byte, error) { return []byte(f), nil }

func (f *logFormat) UnmarshalText(text []byte) error {
	if *f = logFormat(text); *f != "text" && *f != "json" {
		return errors.New("use text or json")
	}
	return nil
}
