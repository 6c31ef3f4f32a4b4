package synth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"
)

const (
	maxAttempts = 6
	// The pauses of so many attempts outlast a limit of requests per minute.
	maxAttemptsLimited = 8
	// An endpoint that worked and is now unreachable is waited for, since a laptop may be waking up.
	// One that never answered is more likely misspelt.
	maxAttemptsOffline, maxAttemptsUnknown = 16, 3
	// A server that asks for a longer pause has a daily or hourly limit.
	maxRetryAfter = 5 * time.Minute
)

// remedy is what to do about a failed attempt.
type remedy struct {
	cause    string
	attempts int  // how many the request may have in all
	fatal    bool // after them the run stops; otherwise the request is counted as unanswered
}

// judge looks at an attempt, which was sent with a limit on the reply's length.
func (e *Endpoint) judge(err error, wire *wire, limit int) remedy {
	switch {
	case !wire.sent: // go-openai's own validation
		return remedy{cause: err.Error(), fatal: true}
	case errors.Is(err, errTooLong):
		return remedy{cause: errTooLong.Error()}
	case wire.unreachable && e.reached.Load():
		return remedy{"cannot connect: " + transportCause(err), maxAttemptsOffline, true}
	case wire.unreachable:
		return remedy{"cannot connect: " + transportCause(err), maxAttemptsUnknown, true}
	case errors.Is(err, context.DeadlineExceeded):
		return remedy{cause: fmt.Sprintf("no reply within %v", e.config.Timeout), attempts: maxAttempts}
	case wire.status >= http.StatusBadRequest:
		return e.judgeStatus(wire, serverMessage(err), limit)
	case wire.page && !e.answered.Load():
		return remedy{"the response is a web page; the base URL of an API usually ends in /v1", maxAttemptsUnknown, true}
	}
	return remedy{cause: "no usable response: " + transportCause(err), attempts: maxAttempts}
}

func (e *Endpoint) judgeStatus(wire *wire, message string, limit int) remedy {
	status := wire.status
	cause := fmt.Sprintf("status %d: %s", status, message)
	mentions := func(words ...string) bool { return containsAny(strings.ToLower(message), words...) }
	switch {
	case status == http.StatusUnauthorized || mentions("invalid_api_key"):
		return remedy{cause: "the key in " + e.config.KeyName + " was refused, " + cause, fatal: true}
	case status == http.StatusNotFound || mentions("model_not_found"):
		return remedy{cause: "unknown model or wrong base URL, " + cause, fatal: true}
	case wire.retryAfter > maxRetryAfter:
		return remedy{cause: fmt.Sprintf("the server asks for a pause of %v, %s", wire.retryAfter.Round(time.Minute), cause), fatal: true}
	case status == http.StatusPaymentRequired && (wire.retryAfter > 0 || mentions("in-flight", "in_flight")):
		return remedy{cause, maxAttemptsLimited, true} // OpenRouter holds credit back for the requests under way
	case status == http.StatusPaymentRequired || mentions("insufficient_quota"):
		return remedy{cause: "the account's quota is used up, " + cause, fatal: true}
	case status == http.StatusTooManyRequests && wire.retryAfter == 0 && mentions("per day", "per-day", "daily"):
		return remedy{cause, maxAttemptsUnknown, true}
	case status == http.StatusTooManyRequests:
		return remedy{cause, maxAttemptsLimited, true} // it is never about the prompt
	case status == http.StatusRequestTimeout || status >= http.StatusInternalServerError:
		return remedy{cause: cause, attempts: maxAttempts}
	case mentions("use 'max_completion_tokens'"): // a reasoning model under a name of its own, as on Azure
		e.completionLimit.Store(true)
		return remedy{cause, 2, true}
	case limit > defaultReplyTokens && e.config.ReplyTokens == 0 && mentions("token", "context"): // geak has raised it too far
		e.longestReply.Store(int64(max(limit/2, defaultReplyTokens)))
		return remedy{cause: cause, attempts: maxAttempts}
	case mentions("max_tokens", "max_completion_tokens"):
		cause = "a lower --reply-tokens may help, " + cause
	case status == http.StatusForbidden: // a key without the right, or a prompt that moderation stopped
	case status == http.StatusRequestEntityTooLarge || mentions("context", "too long", "content_filter"):
		return remedy{cause: cause}
	}
	// Once the endpoint has answered, the settings are right, and a refusal may concern this prompt alone.
	return remedy{cause: cause, fatal: !e.answered.Load()}
}

// serverMessage is what the server said of a refusal.
func serverMessage(err error) string {
	message := err.Error()
	if request, ok := errors.AsType[*openai.RequestError](err); ok {
		message = string(request.Body)
	} else if api, ok := errors.AsType[*openai.APIError](err); ok {
		code, _ := api.Code.(string)
		if message, code = api.Message, cmp.Or(code, api.Type); code != "" {
			message += " (" + code + ")"
		}
	}
	return message
}

func transportCause(err error) string {
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	return err.Error()
}
