package remote

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/team/outbox"
)

// How long one request may take.
const (
	tacitTimeout    = 30 * time.Second
	upstreamTimeout = 40 * time.Second // both servers embed a text before they answer, Zekra for up to 30 s
)

// maxAnswerBytes has room for a page whose one memory is at its limit and escaped throughout.
const maxAnswerBytes = 16 << 20

// A client talks to one destination, and shows its key to nobody else.
type client struct {
	http    *http.Client
	base    string
	key     string
	headers http.Header
}

// newClient returns a client for a destination. A timeout of 0 is the one of its kind.
func newClient(d outbox.Destination, timeout time.Duration) client {
	c := client{
		http: &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
		base: strings.TrimRight(d.URL, "/"), key: strings.TrimSpace(d.Key), headers: http.Header{},
	}
	switch d.Kind {
	case config.RemoteTacit:
		c.http.Timeout = cmp.Or(timeout, tacitTimeout)
		c = c.with("Authorization", "Bearer ", c.key)
	case config.RemoteMCPMemory:
		c.http.Timeout = cmp.Or(timeout, upstreamTimeout)
		c = c.with("Authorization", "Bearer ", c.key).with("X-API-Key", "", c.key)
	case config.RemoteZekra:
		c.http.Timeout = cmp.Or(timeout, upstreamTimeout)
		c = c.with("X-Zekra-Token", "", c.key).with("X-Cabrain-Token", "", c.key) // older servers read only the second
	}
	return c
}

// with returns the client with one more header, unless there is no value for it.
func (c client) with(name, prefix, value string) client {
	if value != "" {
		c.headers = c.headers.Clone()
		c.headers.Set(name, prefix+value)
	}
	return c
}

// An answerError is a server's no.
type answerError struct {
	status     int
	message    string
	retryAfter time.Duration // how long it asked to be left alone
}

func (e answerError) Error() string {
	if e.status == http.StatusOK {
		return e.message
	}
	return strings.TrimSuffix(fmt.Sprintf("%d %s: %s", e.status, http.StatusText(e.status), e.message), ": ")
}

// statusOf returns the status with which a server refused, or 0 if it did not answer.
func statusOf(err error) int {
	answer, _ := errors.AsType[answerError](err)
	return answer.status
}

// ownFault reports whether what was sent may be the cause of an error, so that other things may still get through.
func ownFault(err error) bool {
	switch statusOf(err) {
	case http.StatusOK, http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity, http.StatusInternalServerError:
		return true
	}
	return false
}

// mayHaveArrived reports whether a server may have carried out a request in spite of an error.
func mayHaveArrived(err error) bool {
	if failed, ok := errors.AsType[*net.OpError](err); err == nil || ok && failed.Op == "dial" {
		return false
	}
	return statusOf(err) == 0 || statusOf(err) >= http.StatusInternalServerError
}

var errStrangeAnswer = errors.New("the answer is not in this kind of remote's protocol; check its URL and kind")

// callOnce is [client.call] without its retries.
func (c client) callOnce(ctx context.Context, method, path string, in, out any) error {
	var body bytes.Buffer
	if in != nil {
		encoder := json.NewEncoder(&body)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(in); err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.base+path, bytes.NewReader(body.Bytes()))
	if err != nil {
		return err
	}
	request.Header = c.with("Content-Type", "", "application/json").headers
	response, err := c.http.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		if failed.Timeout() && ctx.Err() == nil {
			return fmt.Errorf("no answer within %s", c.http.Timeout)
		}
		return failed.Err
	}
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	switch status := response.StatusCode; {
	case err != nil:
		return fmt.Errorf("the answer broke off: %w", err)
	case status/100 == 3:
		target, _, _ := strings.Cut(response.Header.Get("Location"), "?")
		return answerError{status: status, message: "keys do not follow redirects; if you trust " + c.quote(target, nil) + ", give that as the URL"}
	case status/100 != 2:
		return answerError{status: status, message: c.quote(messageIn(answer), body.Bytes()), retryAfter: retryAfter(response.Header)}
	case json.Unmarshal(answer, out) != nil:
		return errStrangeAnswer
	}
	return nil
}

// messageIn finds the words of an error in any of the three protocols.
func messageIn(answer []byte) string {
	var plain struct{ Detail string }
	var coded struct {
		Error  struct{ Message string }
		Detail struct {
			Description string `json:"error_description"`
		}
	}
	_, _ = json.Unmarshal(answer, &plain), json.Unmarshal(answer, &coded) // each fits only some answers
	return cmp.Or(plain.Detail, coded.Error.Message, coded.Detail.Description)
}

// quote makes a server's words fit to be stored. Words that repeat what was sent are dropped, for they would outlive its erasure.
func (c client) quote(words string, sent []byte) string {
	const longest, repeated = 300, 24
	if c.key != "" {
		words = strings.ReplaceAll(words, c.key, privacy.SecretMask)
	}
	words = privacy.Mask(words)
	words = strings.ToValidUTF8(words[:min(len(words), longest)], "")
	for i := 0; i+repeated <= len(words); i++ {
		if bytes.Contains(sent, []byte(words[i:i+repeated])) {
			return "its reason quotes what was sent"
		}
	}
	return words
}
