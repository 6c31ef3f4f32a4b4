package synth

import (
	"bytes"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"
)

// MaxReplyBytes limits a reply, from an endpoint or in a file. It is over a million tokens.
const MaxReplyBytes = 8 << 20

const maxRetryAfter = 5 * time.Minute

var errTooLong = fmt.Errorf("the reply is longer than the limit of %d MB", MaxReplyBytes>>20)

// wire carries one HTTP request for go-openai. It mends what that library gets wrong, and keeps what
// the library does not pass on.
type wire struct {
	zeroTemperature bool

	sent        bool
	unreachable bool
	page        bool // the body is HTML
	status      int
	retryAfter  time.Duration
}

func (w *wire) Do(request *http.Request) (*http.Response, error) {
	w.sent = true
	if w.zeroTemperature {
		var err error
		if request, err = withZeroTemperature(request); err != nil {
			return nil, err
		}
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		w.unreachable = cannotConnect(err)
		return nil, err
	}
	defer response.Body.Close()
	w.status, w.retryAfter = response.StatusCode, retryAfter(response.Header)
	body, err := io.ReadAll(io.LimitReader(response.Body, MaxReplyBytes+1))
	if err != nil {
		return nil, err
	}
	if len(body) > MaxReplyBytes {
		return nil, errTooLong
	}
	w.page = bytes.HasPrefix(bytes.TrimSpace(body), []byte("<"))
	body, w.status = standardError(body, w.status)
	response.StatusCode, response.Body = w.status, io.NopCloser(bytes.NewReader(body))
	return response, nil
}

// withZeroTemperature adds the field that go-openai's omitempty drops.
func withZeroTemperature(request *http.Request) (*http.Request, error) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return nil, err
	}
	body = bytes.Replace(body, []byte("{"), []byte(`{"temperature":0,`), 1)
	mended, err := http.NewRequestWithContext(request.Context(), request.Method, request.URL.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	mended.Header = request.Header
	return mended, nil
}

func cannotConnect(err error) bool {
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return op.Op == "dial" || op.Op == "proxyconnect"
	}
	return errors.As(err, new(*tls.CertificateVerificationError)) || errors.Is(err, http.ErrSchemeMismatch)
}

// standardError puts two dialects into OpenAI's form: Gemini wraps an error in an array, and OpenRouter
// may send one with status 200 and the real status inside.
func standardError(body []byte, status int) ([]byte, int) {
	var wrapped []json.RawMessage
	if json.Unmarshal(body, &wrapped) == nil && len(wrapped) > 0 {
		body = wrapped[0]
	}
	var envelope struct {
		Error   *struct{ Code json.RawMessage }
		Choices []json.RawMessage
	}
	if status != http.StatusOK || json.Unmarshal(body, &envelope) != nil || envelope.Error == nil || len(envelope.Choices) > 0 {
		return body, status
	}
	if code, _ := strconv.Atoi(string(envelope.Error.Code)); code >= http.StatusBadRequest {
		return body, code
	}
	return body, http.StatusBadGateway
}

// retryAfter reads the header in both its forms: seconds, or a date.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	pause, _ := time.ParseDuration(value + "s")
	if date, err := http.ParseTime(value); err == nil {
		pause = time.Until(date)
	}
	return max(0, min(pause, maxRetryAfter))
}
