package synth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	openai "github.com/sashabaranov/go-openai"

	"geak/runtime/journal"
)

// EndpointConfig describes an OpenAI-compatible chat endpoint.
type EndpointConfig struct {
	Model       string
	BaseURL     string // OpenAI's own if empty
	Key         string
	Temperature *float32      // nil sends none: reasoning models refuse one
	Timeout     time.Duration // of one attempt; 0 for DefaultTimeout
	FirstPause  time.Duration // before the first retry; later ones double. 0 for half a second.
	Notify      func(string)  // hears of retries and suspicions; may be nil
}

// DefaultTimeout leaves a reasoning model time to think.
const DefaultTimeout = 10 * time.Minute

// maxCause is how many characters of a server's complaint are kept.
const maxCause = 450

const (
	maxAttempts = 6
	// The pauses of so many attempts outlast a limit of requests per minute.
	maxAttemptsLimited = 8
	// An endpoint that worked and is now unreachable is waited for, since a laptop may be waking up.
	// One that never answered is more likely misspelt.
	maxAttemptsOffline, maxAttemptsUnknown = 16, 3
)

// Endpoint is the Source that asks a model over HTTP.
type Endpoint struct {
	config EndpointConfig

	reached         atomic.Bool // some attempt got a response
	answered        atomic.Bool // some attempt got a completion
	completionLimit atomic.Bool // the model takes max_completion_tokens and refuses max_tokens
	truncation      sync.Once
}

// NewEndpoint checks the configuration. It sends nothing.
func NewEndpoint(config EndpointConfig) (*Endpoint, error) {
	config.Key = strings.TrimSpace(config.Key)
	if config.BaseURL == "" && config.Key == "" {
		return nil, fmt.Errorf("the model %q needs a key in OPENAI_API_KEY, or a local server in --base-url", config.Model)
	}
	config.BaseURL = cmp.Or(config.BaseURL, openai.DefaultConfig("").BaseURL)
	address, err := url.Parse(config.BaseURL)
	switch {
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return nil, errors.New("the base URL must start with http:// or https://, as in http://localhost:8080/v1")
	case address.User != nil || address.RawQuery != "":
		return nil, errors.New("the base URL is stored in the run folder, so it takes no password and no query: put the key in OPENAI_API_KEY")
	}
	config.BaseURL = strings.TrimSuffix(strings.TrimRight(config.BaseURL, "/"), "/chat/completions")
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	config.FirstPause = cmp.Or(config.FirstPause, time.Second/2)
	e := &Endpoint{config: config}
	probe := openai.ChatCompletionRequest{Model: config.Model, MaxTokens: 1} //nolint:staticcheck // asks whether this model refuses the field
	e.completionLimit.Store(openai.NewReasoningValidator().Validate(probe) != nil)
	return e, nil
}

// ReadsPrompts is true.
func (*Endpoint) ReadsPrompts() bool { return true }

// Ask sends a request until it is answered, refused for good, or out of attempts.
func (e *Endpoint) Ask(ctx context.Context, request Request) (Reply, error) {
	pauses := backoff.ExponentialBackOff{
		InitialInterval: e.config.FirstPause, MaxInterval: 120 * e.config.FirstPause, Multiplier: 2, RandomizationFactor: 0.5,
	}
	for attempt := 1; ; attempt++ {
		reply, wire, err := e.attempt(ctx, request)
		if err == nil {
			return reply, nil
		}
		if ctx.Err() != nil {
			return Reply{}, ctx.Err()
		}
		trouble := e.judge(err, wire)
		trouble.cause = oneLine(e.redact(trouble.cause), maxCause) // in this order: a cut could halve the key
		switch {
		case attempt < trouble.attempts:
		case trouble.fatal:
			return Reply{}, fmt.Errorf("%s at %s: %s", e.config.Model, e.config.BaseURL, trouble.cause)
		default:
			return Reply{Model: e.config.Model, Failure: trouble.cause}, nil
		}
		pause := cmp.Or(wire.retryAfter, pauses.NextBackOff())
		e.notify("%s; trying again in %v", trouble.cause, pause.Round(100*time.Millisecond))
		if err := sleep(ctx, pause); err != nil {
			return Reply{}, err
		}
	}
}

func (e *Endpoint) attempt(ctx context.Context, request Request) (Reply, *wire, error) {
	ctx, cancel := context.WithTimeout(ctx, e.config.Timeout)
	defer cancel()
	wire := &wire{zeroTemperature: e.config.Temperature != nil && *e.config.Temperature == 0}
	config := openai.DefaultConfig(e.config.Key)
	config.BaseURL, config.HTTPClient = e.config.BaseURL, wire
	response, err := openai.NewClientWithConfig(config).CreateChatCompletion(ctx, e.chatRequest(request))
	if wire.status != 0 {
		e.reached.Store(true)
	}
	if err != nil {
		return Reply{}, wire, err
	}
	if len(response.Choices) == 0 {
		return Reply{}, wire, errors.New("the response has no choices")
	}
	e.answered.Store(true)
	choice, usage := response.Choices[0], response.Usage
	e.suspectTruncation(request, usage.PromptTokens)
	return Reply{
		Text:   e.redact(content(choice.Message)),
		Model:  e.config.Model,
		CutOff: choice.FinishReason == openai.FinishReasonLength,
		// Gemini counts its thinking in the total alone.
		Usage: journal.Usage{Prompt: max(usage.PromptTokens, 0), Reply: max(usage.CompletionTokens, usage.TotalTokens-usage.PromptTokens, 0)},
	}, wire, nil
}

// chatRequest sets no parameter that the user did not ask for: Gemini refuses a seed, for one.
func (e *Endpoint) chatRequest(request Request) openai.ChatCompletionRequest {
	chat := openai.ChatCompletionRequest{Model: e.config.Model}
	for _, message := range request.Messages {
		chat.Messages = append(chat.Messages, openai.ChatCompletionMessage{Role: message.Role, Content: message.Content})
	}
	if e.config.Temperature != nil {
		chat.Temperature = *e.config.Temperature
	}
	if e.completionLimit.Load() {
		chat.MaxCompletionTokens = request.MaxTokens
	} else {
		chat.MaxTokens = request.MaxTokens //nolint:staticcheck // DeepSeek ignores the newer field
	}
	return chat
}

func content(message openai.ChatCompletionMessage) string {
	parts := []string{message.Content}
	for _, part := range message.MultiContent {
		parts = append(parts, part.Text)
	}
	return strings.Join(parts, "")
}

// trouble is what to do about a failed attempt.
type trouble struct {
	cause    string
	attempts int  // how many the request may have in all
	fatal    bool // after them the run stops; otherwise the request is counted as unanswered
}

func (e *Endpoint) judge(err error, wire *wire) trouble {
	switch {
	case !wire.sent: // go-openai's own validation
		return trouble{cause: err.Error(), fatal: true}
	case errors.Is(err, errTooLong):
		return trouble{cause: errTooLong.Error()}
	case wire.unreachable && e.reached.Load():
		return trouble{"cannot connect: " + transportCause(err), maxAttemptsOffline, true}
	case wire.unreachable:
		return trouble{"cannot connect: " + transportCause(err), maxAttemptsUnknown, true}
	case errors.Is(err, context.DeadlineExceeded):
		return trouble{cause: fmt.Sprintf("no reply within %v", e.config.Timeout), attempts: maxAttempts}
	case wire.status >= http.StatusBadRequest:
		return e.judgeStatus(wire.status, serverMessage(err))
	case wire.page && !e.answered.Load():
		return trouble{"the response is a web page; the base URL of an API usually ends in /v1", maxAttemptsUnknown, true}
	}
	return trouble{cause: "no usable response: " + transportCause(err), attempts: maxAttempts}
}

func (e *Endpoint) judgeStatus(status int, message string) trouble {
	cause := fmt.Sprintf("status %d: %s", status, message)
	mentions := func(words ...string) bool { return containsAny(strings.ToLower(message), words...) }
	switch {
	case status == http.StatusUnauthorized || mentions("invalid_api_key"):
		return trouble{cause: "the key in OPENAI_API_KEY was refused, " + cause, fatal: true}
	case status == http.StatusNotFound || mentions("model_not_found"):
		return trouble{cause: "unknown model or wrong base URL, " + cause, fatal: true}
	case status == http.StatusPaymentRequired || mentions("insufficient_quota"):
		return trouble{cause: "the account's quota is used up, " + cause, fatal: true}
	case status == http.StatusTooManyRequests:
		return trouble{cause: cause, attempts: maxAttemptsLimited}
	case status == http.StatusRequestTimeout || status >= http.StatusInternalServerError:
		return trouble{cause: cause, attempts: maxAttempts}
	case mentions("use 'max_completion_tokens'"): // a reasoning model under a name of its own, as on Azure
		e.completionLimit.Store(true)
		return trouble{cause, 2, true}
	case mentions("max_tokens", "max_completion_tokens"):
		cause = "a lower --reply-tokens may help, " + cause
	case status == http.StatusForbidden: // a key without the right, or a prompt that moderation stopped
	case status == http.StatusRequestEntityTooLarge || mentions("context", "too long", "content_filter"):
		return trouble{cause: cause}
	}
	// Once the endpoint has answered, the settings are right, and a refusal concerns this prompt alone.
	return trouble{cause: cause, fatal: !e.answered.Load()}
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

// suspectTruncation warns of a server that silently drops the start of a long prompt. No tokenizer
// averages six bytes a token on code.
func (e *Endpoint) suspectTruncation(request Request, tokens int) {
	if size := promptSize(request.Messages); tokens > 0 && size > 2000 && size > 6*tokens {
		e.truncation.Do(func() {
			e.notify("the server counted only %d tokens in a prompt of %d bytes, so it may be cutting prompts short; "+
				"for Ollama, raise OLLAMA_CONTEXT_LENGTH", tokens, size)
		})
	}
}

// redact keeps a key that the server echoes out of the journal. The short stand-ins that local servers
// take, such as "x" or "ollama", are no secret and may be part of any text.
func (e *Endpoint) redact(text string) string {
	if len(e.config.Key) < 8 && !strings.HasPrefix(e.config.Key, "sk-") {
		return text
	}
	return strings.ReplaceAll(text, e.config.Key, "[key]")
}

func (e *Endpoint) notify(format string, args ...any) {
	if e.config.Notify != nil {
		e.config.Notify(e.config.Model + ": " + fmt.Sprintf(format, args...))
	}
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}
