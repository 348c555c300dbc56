//go:build cluster

package engines

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fixvenue/internal/child"
	"fixvenue/internal/fixcheck"
	"fixvenue/internal/sandbox"
	"fixvenue/internal/services"
	"fixvenue/spec/fix"
)

// engine is a client that has been built on a FIX engine.
type engine struct {
	command      []string // less the settings file
	dictionaries string   // the folder of the standard ones; empty if the engine has its own
}

func buildQuickFIXJ(t *testing.T) engine {
	pom, err := os.ReadFile("testdata/pom.xml")
	must(t, err)
	jars, err := services.ClassPath(t.Context(), "QuickFIXJ", pom)
	must(t, err)
	classes := t.TempDir()
	compile(t, "a JDK", "javac", "-cp", jars, "-d", classes, "testdata/Client.java")
	classPath := classes + string(filepath.ListSeparator) + jars
	return engine{command: []string{"java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classPath, "Client"}}
}

func buildQuickFIXCpp(t *testing.T) engine {
	module, err := fixcheck.ModuleDir()
	must(t, err)
	program := filepath.Join(t.TempDir(), "client")
	// The headers of QuickFIX 1.15 have exception specifications, which C++17 forbids.
	compile(t, "g++ and libquickfix-dev", "g++", "-std=c++14", "-w", "testdata/client.cpp", "-o", program, "-lquickfix", "-lpthread")
	return engine{command: []string{program}, dictionaries: filepath.Join(module, "spec")}
}

func compile(t *testing.T, needs string, args ...string) {
	if err := (child.Command{Name: args[0], Args: args}).Run(t.Context()); err != nil {
		t.Fatalf("building the client, which needs %s: %v", needs, err)
	}
}

// strict is the settings that the engines share, with every check that they offer. No test lasts a HeartBtInt, so
// a busy machine causes no disconnect.
const strict = `[DEFAULT]
ConnectionType=initiator
StartTime=00:00:00
EndTime=00:00:00
NonStopSession=Y
HeartBtInt=600
ReconnectInterval=1
LogonTimeout=30
LogoutTimeout=30
FileStorePath=store
FileLogPath=log
UseDataDictionary=Y
ValidateIncomingMessage=Y
ValidateLengthAndChecksum=Y
ValidateFieldsOutOfOrder=Y
ValidateFieldsHaveValues=Y
ValidateUserDefinedFields=Y
ValidateUnorderedGroupFields=Y
AllowUnknownMsgFields=N
[SESSION]
`

func (e engine) settings(v *sandbox.Venue, compID string, d fix.Dialect) string {
	host, port, _ := strings.Cut(v.FIX, ":")
	text := strict + fmt.Sprintf("SocketConnectHost=%s\nSocketConnectPort=%s\nBeginString=%s\nSenderCompID=%s\nTargetCompID=%s\n",
		host, port, d.BeginString(), compID, v.CompID)
	dictionary := func(version string) string {
		return filepath.Join(e.dictionaries, strings.ReplaceAll(version, ".", "")+".xml")
	}
	if d != fix.FIX50SP2 {
		return text + fmt.Sprintf("DataDictionary=%s\n", dictionary(d.String()))
	}
	return text + fmt.Sprintf("DefaultApplVerID=%s\nTransportDataDictionary=%s\nAppDataDictionary=%s\n",
		d, dictionary(d.BeginString()), dictionary(d.String()))
}
