//go:build cluster

package engines

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"fixvenue/internal/child"
	"fixvenue/internal/fixcheck"
	"fixvenue/internal/services"
)

// engine is a client that has been built on a FIX engine.
type engine struct {
	command      []string // less the settings file
	settings     string   // the name of that file in what `fixvenue spec` writes
	dictionaries string   // the folder of the standard ones, with its last slash; empty if the engine has its own
	standard     bool     // use those, and not the venue's
}

func buildQuickFIXJ(t *testing.T) engine {
	pom, err := os.ReadFile("testdata/pom.xml")
	must(t, err)
	jars, err := services.ClassPath(t.Context(), "QuickFIXJ", pom)
	must(t, err)
	classes := t.TempDir()
	compile(t, "a JDK", "javac", "-cp", jars, "-d", classes, "testdata/Client.java")
	classPath := classes + string(filepath.ListSeparator) + jars
	return engine{
		command:  []string{"java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classPath, "Client"},
		settings: "quickfixj.cfg",
	}
}

func buildQuickFIXCpp(t *testing.T) engine {
	module, err := fixcheck.ModuleDir()
	must(t, err)
	program := filepath.Join(t.TempDir(), "client")
	// The headers of QuickFIX 1.15 have exception specifications, which C++17 forbids.
	compile(t, "g++, libquickfix-dev and libssl-dev", "g++", "-std=c++14", "-w", "-DHAVE_SSL=1", "testdata/client.cpp", "-o", program,
		"-lquickfix", "-lssl", "-lcrypto", "-lpthread")
	return engine{command: []string{program}, settings: "quickfix-cpp.cfg", dictionaries: module + "/spec/"}
}

func compile(t *testing.T, needs string, args ...string) {
	if err := (child.Command{Name: args[0], Args: args}).Run(t.Context()); err != nil {
		t.Fatalf("building the client, which needs %s: %v", needs, err)
	}
}

// strict has every check that the engines offer. No test lasts a HeartBtInt, so a busy machine causes no disconnect.
const strict = `HeartBtInt=600
ReconnectInterval=1
LogonTimeout=30
LogoutTimeout=30
ValidateIncomingMessage=Y
ValidateLengthAndChecksum=Y
ValidateFieldsOutOfOrder=Y
ValidateFieldsHaveValues=Y
ValidateUserDefinedFields=Y
ValidateUnorderedGroupFields=Y
AllowUnknownMsgFields=N
`

// kit has `fixvenue spec` write a member's folder.
func (f *floor) kit(compID string) (dir string) {
	dir = f.TempDir()
	args := []string{"spec", "--session", compID, "--out", dir}
	if f.venue.Secure {
		args = append(args, "--ca", f.certificate("ca.pem"))
	}
	f.operate(args...)
	return dir
}

func (f *floor) certificate(name string) string { return filepath.Join(f.venue.Dir, "certs", name) }

var keytool = regexp.MustCompile(`keytool .*`)

// prepare does what the settings in a member's folder say to, and adds to them.
func (e engine) prepare(t *testing.T, dir string) {
	path := filepath.Join(dir, e.settings)
	text, err := os.ReadFile(path)
	must(t, err)
	if command := keytool.Find(text); command != nil {
		must(t, child.Command{Name: "keytool", Args: strings.Fields(string(command)), Dir: dir}.Run(t.Context()))
	}
	if e.standard {
		text = bytes.ReplaceAll(text, []byte("=fixvenue-"), []byte("="+e.dictionaries))
	}
	must(t, os.WriteFile(path, append(text, strict...), 0o600))
}
