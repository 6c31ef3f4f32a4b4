package synth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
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
	KeyName     string                     // where the key comes from, for messages; KeyName if empty
	Temperature *float32                   // nil sends none: reasoning models refuse one
	Fields      map[string]json.RawMessage // more fields of each request's body, such as reasoning_effort
	ReplyTokens int                        // the user's limit on a reply, if any; it overrides the one that the run was started with
	Timeout     time.Duration              // of one attempt; 0 for DefaultTimeout
	FirstPause  time.Duration              // before the first retry; later ones double. 0 for half a second.
	Notify      func(string)               // hears of retries and suspicions; may be nil
}

// DefaultTimeout leaves a reasoning model time to think.
const DefaultTimeout = 10 * time.Minute

// KeyName is the environment variable that usually holds the key.
const KeyName = "OPENAI_API_KEY"

// Address is a base URL without what users add or leave out.
func Address(baseURL string) string {
	return strings.TrimSuffix(strings.TrimRight(cmp.Or(baseURL, openai.DefaultConfig("").BaseURL), "/"), "/chat/completions")
}

// maxCause is how many characters of a server's complaint are kept.
const maxCause = 450

// Endpoint is the Source that asks a model over HTTP.
type Endpoint struct {
	config EndpointConfig

	reached         atomic.Bool  // some attempt got a response
	answered        atomic.Bool  // some attempt got a completion
	completionLimit atomic.Bool  // the model takes max_completion_tokens and refuses max_tokens
	longestReply    atomic.Int64 // the highest limit that the server may take; 0 while it has refused none
	truncation      sync.Once
}

// NewEndpoint checks the configuration. It sends nothing.
func NewEndpoint(config EndpointConfig) (*Endpoint, error) {
	config.Key, config.KeyName = strings.TrimSpace(config.Key), cmp.Or(config.KeyName, KeyName)
	if config.BaseURL == "" && config.Key == "" {
		return nil, fmt.Errorf("the model %q needs a key in %s, or a local server in --base-url", config.Model, config.KeyName)
	}
	config.BaseURL = Address(config.BaseURL)
	address, err := url.Parse(config.BaseURL)
	switch {
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return nil, errors.New("the base URL must start with http:// or https://, as in http://localhost:8080/v1")
	case address.User != nil || address.RawQuery != "":
		return nil, errors.New("the base URL is stored in the run folder, so it takes no password and no query: put the key in " + config.KeyName)
	}
	for name, flag := range map[string]string{
		"model": "--model", "messages": "--prompts", "max_tokens": "--reply-tokens", "max_completion_tokens": "--reply-tokens", "n": "--evals", "stream": "",
	} {
		if _, set := config.Fields[name]; set {
			return nil, fmt.Errorf("geak sets the field %q of a request itself%s", name, strings.TrimSuffix(": see "+flag, ": see "))
		}
	}
	if config.Temperature != nil && *config.Temperature == 0 {
		fields := map[string]json.RawMessage{"temperature": json.RawMessage("0")}
		maps.Copy(fields, config.Fields)
		config.Fields = fields
	}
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
	var billed journal.Usage // attempts that broke off count too
	for attempt := 1; ; attempt++ {
		if longest := int(e.longestReply.Load()); longest > 0 {
			request.MaxTokens = min(request.MaxTokens, longest)
		}
		reply, wire, err := e.attempt(ctx, request)
		if billed = billed.Plus(wire.usage); err == nil {
			reply.Usage = billed
			return reply, nil
		}
		if ctx.Err() != nil {
			return Reply{}, ctx.Err()
		}
		remedy := e.judge(err, wire, request.MaxTokens)
		cause := oneLine(e.redact(remedy.cause), maxCause) // in this order: a cut could halve the key
		switch {
		case attempt < remedy.attempts:
		case remedy.fatal:
			return Reply{}, &StopError{fmt.Sprintf("%s at %s: %s", e.config.Model, e.config.BaseURL, cause)}
		case remedy.attempts > 0:
			return Reply{Model: e.config.Model, Usage: billed, Failure: cause, Trouble: Exhausted}, nil
		default:
			return Reply{Model: e.config.Model, Usage: billed, Failure: cause, Trouble: Refused}, nil
		}
		pause := cmp.Or(wire.retryAfter, pauses.NextBackOff())
		e.notify("%s; trying again in %v", cause, pause.Round(100*time.Millisecond))
		if err := sleep(ctx, pause); err != nil {
			return Reply{}, err
		}
	}
}

func (e *Endpoint) attempt(ctx context.Context, request Request) (Reply, *wire, error) {
	ctx, cancel := context.WithTimeout(ctx, e.config.Timeout)
	defer cancel()
	wire := &wire{fields: e.config.Fields}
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
	e.suspectTruncation(request, wire.usage.Prompt)
	choice := response.Choices[0]
	reply := Reply{Text: e.redact(content(choice.Message)), Model: e.config.Model, CutOff: choice.FinishReason == openai.FinishReasonLength}
	switch {
	case starved(&journal.Exchange{Reply: reply.Text, CutOff: reply.CutOff, Usage: wire.usage}):
		reply.Trouble = Starved
	case strings.TrimSpace(reply.Text) != "":
	case wire.usage.Total() == 0:
		reply.Trouble, reply.Failure = Refused, "the reply is empty, and no token was counted"
	default:
		reply.Trouble = Empty
	}
	return reply, wire, nil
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
