"""A client of a Ray Serve application. It runs in a pod, so its requests take the way that real ones do.

usage: URL          prints one answer, or fails
       URL RATE     prints a line for each request until its input closes: "ok", or why it was lost
"""
import sys
import threading
import time
import urllib.request

TIMEOUT = 20
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
printing = threading.Lock()


def get(url):
    # Each request has its own connection, so each is routed by the Service's current endpoints.
    with opener.open(url, timeout=TIMEOUT) as answer:
        if answer.status != 200:
            raise OSError(f"HTTP {answer.status}")
        return answer.read()


def report(url):
    try:
        get(url)
        outcome = "ok"
    except Exception as error:
        outcome = " ".join(f"{type(error).__name__}: {error}".split())
    with printing:
        print(outcome, flush=True)


def send(url, rate):
    until_closed = threading.Thread(target=sys.stdin.read)
    until_closed.start()
    due = time.monotonic()
    while until_closed.is_alive():
        # A slow answer must not lower the rate, or an outage would lose fewer requests than it should.
        threading.Thread(target=report, args=(url,)).start()
        due += 1 / rate
        time.sleep(max(due - time.monotonic(), 0))


if len(sys.argv) > 2:
    send(sys.argv[1], int(sys.argv[2]))
else:
    try:
        sys.stdout.buffer.write(get(sys.argv[1]))
    except Exception as error:
        sys.exit(f"{type(error).__name__}: {error}")
