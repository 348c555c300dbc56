package venue

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fixvenue/config"
	"fixvenue/internal/admin"
)

// keptTokens are those that a whole venue makes in data_dir, for each role that the configuration gives none.
var keptTokens = []config.Token{{Name: config.AdminToken, Access: config.Operator}, {Name: "compliance", Access: config.Compliance}}

func tokenFile(cfg *config.Venue, token config.Token) string {
	return filepath.Join(cfg.DataDir, token.Name+".token")
}

// keepTokens returns the configured tokens and the kept ones, after making any that are missing.
func keepTokens(cfg *config.Venue) ([]config.Token, error) {
	tokens := slices.Clone(cfg.Admin.Tokens)
	for _, token := range keptTokens {
		if slices.ContainsFunc(tokens, func(t config.Token) bool { return t.Access == token.Access || t.Name == token.Name }) {
			continue
		}
		path := tokenFile(cfg, token)
		if token.Secret = readToken(path); token.Secret == "" {
			token.Secret = rand.Text()
			if err := os.WriteFile(path, []byte(token.Secret+"\n"), 0o600); err != nil {
				return nil, fmt.Errorf("data_dir: %w", err)
			}
		}
		if err := config.CheckToken(token.Secret); err != nil {
			return nil, fmt.Errorf("the token in %s %w, or delete the file", path, err)
		}
		if err := os.Chmod(path, 0o600); err != nil { // a backup may have been restored without its modes
			return nil, fmt.Errorf("data_dir: %w", err)
		}
		tokens = append(tokens, token)
	}
	return tokens, nil
}

func readToken(path string) string {
	text, _ := os.ReadFile(path) // whatever keeps it from being read keeps it from being written too
	return strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff"))
}

// FindToken returns the token that a tool on the venue's machine can use, an operator's if it can find one.
func FindToken(cfg *config.Venue) (config.Token, bool) {
	for _, kept := range keptTokens {
		kept.Secret = readToken(tokenFile(cfg, kept))
		for _, token := range cfg.Admin.Tokens {
			if token.Access == kept.Access {
				kept.Secret = "" // the venue does not take it
				if token.Secret = os.Getenv(token.Env); token.Secret != "" {
					return token, true
				}
			}
		}
		if kept.Secret != "" {
			return kept, true
		}
	}
	return config.Token{}, false
}

// SignInLink returns a link to the console at an admin address, which signs in as an operator for admin.LinkLasts.
// It is for Ready to call.
func (v *Venue) SignInLink(adminAddress string) string {
	url := admin.URL(v.Config.Admin, adminAddress)
	if i := slices.IndexFunc(v.tokens, func(t config.Token) bool { return t.Access == config.Operator }); i >= 0 {
		return admin.Link(url, v.tokens[i])
	}
	return url
}
