package config

import (
	"crypto/tls"
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// Admin is the HTTP port.
type Admin struct {
	Listen   string
	TLS      *tls.Config // nil for plain HTTP, on which only callers on this machine may use the API
	CertFile string      // the certificate that TLS serves, for a client to trust
	Tokens   []Token
}

// Token lets its bearer use the API.
type Token struct {
	Name   string // what the journal calls its bearer
	Access Access
	Env    string // the variable that holds it; empty for one that the venue made
	Secret string
}

// Access is what a token allows.
type Access string

// The kinds of access.
const (
	Operator   Access = "operator"
	Compliance Access = "compliance" // read-only
)

// AdminToken names the token in admin.token_env.
const AdminToken = "admin"

const minTokenLength = 16

// CheckToken refuses a token that could be guessed, or that no Authorization header could carry.
func CheckToken(secret string) error {
	switch {
	case len(secret) < minTokenLength:
		return fmt.Errorf("is shorter than %d bytes; make one with `openssl rand -hex 16`", minTokenLength)
	case secret != strings.TrimSpace(secret) || strings.ContainsFunc(secret, unicode.IsControl):
		return errors.New("has a control character, or a space at one end; keep the token alone, in UTF-8")
	}
	return nil
}

func (v value) checkToken(token Password) {
	if err := CheckToken(token.Clear); token.Clear != "" && err != nil {
		v.fail("the token in %s %v", token.Env, err)
	}
}

func readAdmin(v value, members FIX) Admin {
	m := v.mapping("listen", "tls", "token_env", "tokens")
	listen := m.get("listen")
	admin := Admin{Listen: listen.listenAddress("127.0.0.1:9879")}
	if clash(admin.Listen, members.Listen) {
		listen.fail("%s has the same port as fix.listen; give each its own", quote(admin.Listen))
	}
	admin.TLS, admin.CertFile = readServerTLS(m.get("tls").mapping("cert_file", "key_file"))

	names, secrets := unique{}, map[string]bool{}
	if token := m.get("token_env").passwordFromEnv(); token.Required() {
		names.claim(m.get("token_env"), AdminToken)
		if admin.CertFile != "" { // without TLS it is good only on loopback
			m.get("token_env").checkToken(token)
		}
		secrets[token.Clear] = true
		admin.Tokens = []Token{{Name: AdminToken, Access: Operator, Env: token.Env, Secret: token.Clear}}
	}
	for _, entry := range m.get("tokens").list("add a token, or remove the key") {
		t := entry.mapping("name", "role", "token_env")
		secret := t.get("token_env").required("token_env: DESK_TOKEN").passwordFromEnv()
		token := Token{
			Name:   t.get("name").required("name: desk").name(maxCompIDLength),
			Access: Access(t.get("role").required("role: operator").choice("", string(Operator), string(Compliance))),
			Env:    secret.Env, Secret: secret.Clear,
		}
		names.claim(t.get("name"), token.Name)
		if t.get("token_env").checkToken(secret); token.Secret != "" && secrets[token.Secret] {
			t.get("token_env").fail("the token in %s is also another's; give each its own, so that the journal can say who acted", token.Env)
		}
		secrets[token.Secret] = true
		admin.Tokens = append(admin.Tokens, token)
	}
	return admin
}
