// Prints, for each address among its arguments, whether Go's net/http would take the environment's proxy to it.
// It connects to nothing.
package main

import (
	"fmt"
	"net/http"
	"os"
)

func main() {
	for _, address := range os.Args[1:] {
		request, err := http.NewRequest("GET", address, nil)
		if err != nil {
			panic(err)
		}
		proxy, _ := http.ProxyFromEnvironment(request)
		fmt.Println(proxy != nil)
	}
}
