// Package compose tests the deployment files. It is a module of its own so that the Compose and
// Kubernetes libraries stay out of the product's dependencies.
package compose
