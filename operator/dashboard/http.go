package dashboard

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"k8s.io/client-go/rest"
)

// maxHeaders bounds the headers of an answer, for which the library would allow 10 MiB.
const maxHeaders = 64 << 10

// timeouts bound one call each.
type timeouts struct {
	read time.Duration
	// write is long because a new head holds the first job for up to 10 s while its agent starts,
	// and the first Serve config for about 6 s while Serve does.
	write time.Duration
}

// httpClient is the Client that speaks HTTP.
type httpClient struct {
	http     *http.Client
	timeouts timeouts
	budget   budget
	// apiServer is the base URL of the API server that relays the calls, or empty for direct ones.
	apiServer string
}

// NewDirect returns a Client that connects to Services and pods itself.
func NewDirect() Client {
	// The addresses are inside the cluster, so HTTP_PROXY does not apply.
	transport := &http.Transport{
		MaxIdleConnsPerHost: 1, IdleConnTimeout: 30 * time.Second, MaxResponseHeaderBytes: maxHeaders,
	}
	return &httpClient{
		http:     withoutRedirects(transport),
		timeouts: timeouts{read: 2 * time.Second, write: 30 * time.Second},
		budget:   newBudget(),
	}
}

// NewProxied returns a Client that reaches Ray through the API server's proxy.
func NewProxied(apiServer *rest.Config) (Client, error) {
	transport, err := rest.TransportFor(apiServer)
	if err != nil {
		return nil, fmt.Errorf("connecting to the API server: %w", err)
	}
	base, _, err := rest.DefaultServerUrlFor(apiServer)
	if err != nil {
		return nil, fmt.Errorf("finding the API server: %w", err)
	}
	return &httpClient{
		http:      withoutRedirects(transport),
		timeouts:  timeouts{read: 10 * time.Second, write: 30 * time.Second},
		budget:    newBudget(),
		apiServer: strings.TrimSuffix(base.String(), "/"),
	}, nil
}

// withoutRedirects keeps a head, which runs users' code, from steering a call and its credentials.
func withoutRedirects(transport http.RoundTripper) *http.Client {
	return &http.Client{
		Transport:     transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func (c *httpClient) dashboardURL(at Target) string {
	if c.apiServer == "" {
		return "http://" + at.Address
	}
	if at.Pod != "" {
		_, port, _ := net.SplitHostPort(at.Address)
		return c.relayURL(at.Namespace, "pods", at.Pod+":"+port)
	}
	return c.relayURL(at.Namespace, "services", at.Service+":dashboard")
}

func (c *httpClient) proxyURL(at Proxy) string {
	port := strconv.Itoa(int(at.Port))
	if c.apiServer == "" {
		return "http://" + net.JoinHostPort(at.IP, port)
	}
	return c.relayURL(at.Namespace, "pods", at.Pod+":"+port)
}

func (c *httpClient) relayURL(namespace, resource, name string) string {
	return c.apiServer + "/api/v1/namespaces/" + url.PathEscape(namespace) + "/" + resource + "/" +
		url.PathEscape(name) + "/proxy"
}

type request struct {
	method string
	url    string
	token  Token
	body   []byte
	// namespace is the one whose share of the budget the answer uses.
	namespace string
	// readTimeout may lengthen the client's own.
	readTimeout time.Duration
}

// call sends one request to a dashboard. Unless it fails, the caller has to release the answer.
func (c *httpClient) call(ctx context.Context, at Target, method, path string, body []byte) (answer, error) {
	return c.send(ctx, request{
		method: method, url: c.dashboardURL(at) + path, token: at.Token, body: body, readTimeout: at.ReadTimeout,
		namespace: at.Namespace,
	})
}

func (c *httpClient) send(ctx context.Context, r request) (answer, error) {
	timeout := c.timeouts.write
	if r.method == http.MethodGet {
		timeout = max(c.timeouts.read, r.readTimeout)
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	req, err := http.NewRequestWithContext(ctx, r.method, r.url, bytes.NewReader(r.body))
	if err != nil {
		return answer{}, noAnswer(err)
	}
	if r.body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	// A Secret made from a file often ends in a newline, which no header can hold.
	token := Token(strings.TrimSpace(string(r.token)))
	if token != "" {
		// Not Authorization, which the API server's proxy takes for itself.
		req.Header.Set("X-Ray-Authorization", "Bearer "+string(token))
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return answer{}, noAnswer(err)
	}
	defer resp.Body.Close()

	body, release, err := c.budget.read(ctx, r.namespace, resp)
	return answer{status: resp.StatusCode, body: body, token: token, release: release}, err
}

// noAnswer leaves out local port numbers and the like: the text ends up in status, where one that
// differed on every attempt would cause a write on every attempt.
func noAnswer(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return ErrTimedOut
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		if lookup.IsNotFound {
			return fmt.Errorf("%w: the name %s does not resolve", ErrUnreachable, lookup.Name)
		}
		return fmt.Errorf("%w: looking up %s failed", ErrUnreachable, lookup.Name)
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		err = op.Err
	} else if call, ok := errors.AsType[*url.Error](err); ok {
		err = call.Err
	}
	if text := err.Error(); len(text) > maxQuote {
		// The library quotes a malformed status line or header whole.
		return fmt.Errorf("%w: %s", ErrUnreachable, shortQuote(text))
	}
	return fmt.Errorf("%w: %w", ErrUnreachable, err)
}
