// Package cluster makes servers a fleet, on NATS JetStream.
//
// Each room has one owner at a time, by a lease. Its checkpoints let another
// node carry on with it, when the owner drains or dies.
package cluster
