package admin

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"unicode/utf8"

	"fixvenue/config"
	"fixvenue/internal/operate"
)

const maxBody = 64 << 10

// readBody reads a JSON object, or nothing, into body. Its reason, which any change may have, is returned apart.
func readBody[Body any](r *http.Request, body *Body) (reason string, err error) {
	text, err := io.ReadAll(http.MaxBytesReader(nil, r.Body, maxBody))
	if err != nil {
		return "", operate.Refuse(operate.Invalid, "reading the body: %v; send at most %d KiB", err, maxBody>>10)
	}
	if !utf8.Valid(text) { // the decoder would put other characters in a password or a name, and say nothing
		return "", operate.Refuse(operate.Invalid, "the body is not UTF-8; save or send it as that")
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	keys := config.Keys{}
	if len(bytes.TrimSpace(text)) > 0 && json.Unmarshal(text, &keys) != nil {
		// The decoder's words could quote a password.
		return "", operate.Refuse(operate.Invalid, "the body is not a JSON object; send one such as {\"reason\": \"a test\"}")
	}
	reason = r.URL.Query().Get("reason")
	if given, ok := keys["reason"]; ok && json.Unmarshal(given, &reason) != nil {
		return "", operate.Refuse(operate.Invalid, "reason: is not text; put it in quotes")
	}
	delete(keys, "reason")
	decoder := json.NewDecoder(bytes.NewReader(config.JSON(keys)))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(body)
	const manual = "; " + Prefix + "/openapi.yaml says what the call takes"
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		kind, _, _ := strings.Cut(mismatch.Value, " ")
		return "", operate.Refuse(operate.Invalid, "%s: cannot be this %s"+manual, mismatch.Field, kind)
	} else if err != nil {
		return "", operate.Refuse(operate.Invalid, "the body has an %.100s"+manual, strings.TrimPrefix(err.Error(), "json: "))
	}
	return reason, nil
}
