//go:build !js

package client

import "crypto/rand"

var secrets = rand.Reader
