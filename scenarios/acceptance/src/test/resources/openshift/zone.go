// Reads the zone as the kubelet of OpenShift 3.7 did: with Go's default client, which obeys the
// proxy variables, and with no look at the status.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
)

func zone() (string, error) {
	reply, err := http.Get("http://169.254.169.254/metadata/v1/InstanceInfo")
	if err != nil {
		return "", err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	if err != nil {
		return "", err
	}
	var instance struct{ FD string }
	err = json.Unmarshal(body, &instance)
	return instance.FD, err
}

func main() {
	name, err := zone()
	if err != nil {
		fmt.Fprintln(os.Stderr, "no zone:", err)
		os.Exit(1)
	}
	fmt.Println("zone", name)
}
