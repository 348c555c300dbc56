package acceptor_test

import (
	"io"
	"testing"

	"fixvenue/internal/fixtest"
	"fixvenue/internal/must"
)

func TestAnAPICallToTheFIXPortLeavesNoToken(t *testing.T) {
	t.Parallel()
	v := fixtest.Start(t, "instruments: [{symbol: A, tick: 1, lot: 1}]\nsessions: [{comp_id: ALICE, version: FIX.4.4}]")
	for _, path := range []string{"/api/v1/status", "/api/v1/messages?text=8=FIX"} {
		conn := must.Get(v.Dial())
		must.Get(io.WriteString(conn, "GET "+path+" HTTP/1.1\r\nAuthorization: Bearer open-sesame\r\n\r\n"))
		_ = conn.CloseWrite()
		_, _ = io.ReadAll(conn) // it ends once the refusal is journalled
		_ = conn.Close()
	}
	if entries := v.Journal()[""]; len(entries) < 2 || string(entries[0].Data[:11]) != "GET /api/v1" {
		t.Errorf("the journal has %v", entries)
	}
	v.ExpectNoTrace("open-sesame")
}
