package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
)

func fetch(method, target, proxy string) (string, error) {
	var upload []byte
	if method == "POST" {
		upload, _ = os.ReadFile("upload")
	}
	via, _ := url.Parse(proxy)
	transport := &http.Transport{Proxy: http.ProxyURL(via)}
	defer transport.CloseIdleConnections()
	request, _ := http.NewRequest(method, target, bytes.NewReader(upload))
	reply, err := (&http.Client{Transport: transport}).Do(request)
	if err != nil {
		return "", err
	}
	body, err := io.ReadAll(reply.Body)
	if reply.StatusCode != 200 {
		body = nil
	}
	return fmt.Sprintf("%d %s", reply.StatusCode, body), err
}

func main() {
	os.Setenv("SSL_CERT_FILE", "origin.pem")
	lines, _ := os.ReadFile("requests.txt")
	for _, line := range strings.Split(strings.TrimSpace(string(lines)), "\n") {
		words := strings.Fields(line)
		result, err := fetch(words[1], words[2], words[3])
		if err != nil {
			result = "failed " + err.Error()
		}
		fmt.Println(words[0], result)
	}
}
