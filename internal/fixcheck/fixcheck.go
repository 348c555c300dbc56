// Package fixcheck judges a message as a member's engine would: with QuickFIX/Go's parser and validator, against the
// standard dictionaries in its module. It is for tests, and needs the go command to find them.
package fixcheck

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/quickfixgo/quickfix"
	"github.com/quickfixgo/quickfix/datadictionary"

	"fixvenue/spec/fix"
)

// Standard is a dialect's standard dictionaries. Transport is App itself before FIXT.
type Standard struct {
	App, Transport *datadictionary.DataDictionary
}

// Validate returns what a strict engine would find wrong with one message, application or admin.
func Validate(d fix.Dialect, message []byte) error {
	std, err := Load(d)
	if err != nil {
		return err
	}
	return std.Validate(d, message)
}

// Validate judges a message by these dictionaries, which need not be the standard ones.
func (std Standard) Validate(d fix.Dialect, message []byte) error {
	if err := std.validate(d, message); err != nil {
		return fmt.Errorf("not valid %s: %w: %s", d, err, bytes.ReplaceAll(message, []byte{1}, []byte("|")))
	}
	return nil
}

func (std Standard) validate(d fix.Dialect, message []byte) error {
	if err := checkEnvelope(d, message); err != nil {
		return err
	}
	parsed := quickfix.NewMessage()
	err := quickfix.ParseMessageWithDataDictionary(parsed, bytes.NewBuffer(message), std.Transport, std.App)
	if err != nil {
		return err
	}
	strict := quickfix.ValidatorSettings{
		CheckFieldsOutOfOrder: true, CheckFieldsHaveValues: true, RejectInvalidMessage: true, CheckUserDefinedFields: true,
	}
	if reject := quickfix.NewValidator(strict, std.App, std.Transport).Validate(parsed); reject != nil {
		if tag := reject.RefTagID(); tag != nil {
			return fmt.Errorf("tag %d: %w", *tag, reject)
		}
		return reject
	}
	return nil
}

var envelope = regexp.MustCompile(`(?s)^(8=([^\x01]*)\x019=(\d+)\x01(.*\x01))10=(\d{3})\x01$`)

// checkEnvelope shares no code with the codec. QuickFIX/Go itself never verifies CheckSum.
func checkEnvelope(d fix.Dialect, message []byte) error {
	parts := envelope.FindSubmatch(message)
	if parts == nil {
		return errors.New("no BeginString, BodyLength and CheckSum round the body")
	}
	summed, beginString, length, body, checksum := parts[1], parts[2], parts[3], parts[4], parts[5]
	var sum byte
	for _, c := range summed {
		sum += c
	}
	switch {
	case string(beginString) != d.BeginString():
		return fmt.Errorf("want BeginString %s", d.BeginString())
	case string(bytes.TrimLeft(length, "0")) != strconv.Itoa(len(body)):
		return fmt.Errorf("want BodyLength %d", len(body))
	case string(checksum) != fmt.Sprintf("%03d", sum):
		return fmt.Errorf("want CheckSum %03d", sum)
	}
	return nil
}

// Load gives a dialect's dictionaries, which are read once and must not be changed.
func Load(d fix.Dialect) (Standard, error) { return standards[d]() }

var standards = map[fix.Dialect]func() (Standard, error){
	fix.FIX42:    loader("FIX42.xml", "FIX42.xml"),
	fix.FIX44:    loader("FIX44.xml", "FIX44.xml"),
	fix.FIX50SP2: loader("FIX50SP2.xml", "FIXT11.xml"),
}

func loader(app, transport string) func() (Standard, error) {
	return sync.OnceValues(func() (std Standard, err error) {
		if std.App, err = parse(app); err != nil {
			return std, err
		}
		if std.Transport = std.App; transport != app {
			std.Transport, err = parse(transport)
		}
		return std, err
	})
}

func parse(name string) (*datadictionary.DataDictionary, error) {
	dir, err := ModuleDir()
	if err != nil {
		return nil, err
	}
	return datadictionary.Parse(filepath.Join(dir, "spec", name))
}

// ModuleDir finds QuickFIX/Go's module, whose spec folder has the standard dictionaries.
func ModuleDir() (string, error) { return moduleDir() }

// startDir is in this module, wherever a test has moved to since.
var startDir, _ = os.Getwd()

var moduleDir = sync.OnceValues(func() (string, error) {
	list := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/quickfixgo/quickfix")
	list.Dir = startDir
	out, err := list.Output()
	if err != nil {
		return "", fmt.Errorf("finding QuickFIX/Go's module: %w", err)
	}
	return strings.TrimSpace(string(out)), nil
})
