package main

import (
	"os"
	"strings"
	"testing"
)

func TestSpec(t *testing.T) {
	inFolderWith(t, `
comp_id: X
fix: {listen: "0.0.0.0:9000", private_network: true}
instruments: [{symbol: AAPL, tick: 0.01, lot: 1}]
sessions: [{comp_id: ../A, version: FIX.4.2, password_env: TEST_UNSET}]
`)
	invoke(t, "", "spec").prints(t, "fix-spec/fixvenue-FIXT11.xml")
	invoke(t, "", "spec", "--session", "B").failsWith(t, `has no session "B"; use one of ../A`)
	invoke(t, "", "spec", "--session", "../A").failsWith(t, "give its host:port in --connect")
	invoke(t, "", "spec", "--session", "../A", "--connect", "fix.example").failsWith(t, "write host:port")
	invoke(t, "", "spec", "--session", "../A", "--connect", "a\nResetOnLogon=Y:1").failsWith(t, "write host:port")
	invoke(t, "", "spec", "--ca", defaultConfigFile).failsWith(t, "holds no certificate")
	invoke(t, "", "spec", "--out", defaultConfigFile).failsWith(t, "name another folder in --out")
	invoke(t, "", "spec", "--session", "../A", "--connect", "fix.example:9000").prints(t, "fix-spec-..%2FA/quickfixn.cfg")
	text, err := os.ReadFile("fix-spec-..%2FA/quickfixj.cfg")
	if want := "SocketConnectHost=fix.example\nSocketConnectPort=9000\n"; !strings.Contains(string(text), want) {
		t.Errorf("got %s, %v; want %s", text, err, want)
	}
}
