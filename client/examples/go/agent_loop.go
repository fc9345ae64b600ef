// An agent loop with the y / a / n prompt. The arguments stand in for a model's shell calls, and
// the tool only prints what it would run. See docs/clients.md for how to generate the stubs.
package main

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	pb "callgate-example/gen/callgate/v1"
)

var (
	server  = cmp.Or(os.Getenv("CALLGATE_SERVER"), "127.0.0.1:50051")
	session = cmp.Or(os.Getenv("CALLGATE_SESSION"), rand.Text())
	answers = bufio.NewScanner(os.Stdin)
)

// call makes one RPC under a deadline.
func call[Q, A any](rpc func(context.Context, Q, ...grpc.CallOption) (A, error), request Q) (A, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	return rpc(ctx, request)
}

// mayRun decides a command. Only an allow or a person's yes lets it run.
func mayRun(gate pb.DecisionServiceClient, workspace, command string) (bool, error) {
	input, err := json.Marshal(map[string]string{"command": command})
	if err != nil {
		return false, err
	}
	decision, err := call(gate.Decide, &pb.DecideRequest{
		Session:   session,
		CallId:    rand.Text(), // The model's id for the tool call.
		RequestId: rand.Text(), // New for each decision, and kept for a resend.
		Tool:      "bash",
		InputJson: string(input),
		Context:   &pb.Context{Workspace: workspace},
	})
	if err != nil {
		return false, err
	}
	if decision.Verdict == pb.Verdict_VERDICT_ALLOW {
		return true, nil
	}
	fmt.Println(decision.Reason)
	if decision.Verdict == pb.Verdict_VERDICT_ASK {
		return ask(gate, command, decision.Suggestions)
	}
	return false, nil
}

// ask prompts for a command, and grants the suggestions on "a".
func ask(gate pb.DecisionServiceClient, command string, suggestions []*pb.Suggestion) (bool, error) {
	// %q escapes newlines and terminal controls, so a command cannot forge the prompt.
	fmt.Printf("bash wants to run %q\ny allow once", command)
	var grants []*pb.NewGrant
	for _, suggestion := range suggestions {
		if grants == nil {
			fmt.Print(" | a always allow")
		}
		fmt.Printf(" %q", suggestion.Pattern)
		grants = append(grants, &pb.NewGrant{Tool: suggestion.Tool, Pattern: suggestion.Pattern})
	}
	fmt.Println(" | n deny")

	answers.Scan()
	answer := strings.TrimSpace(answers.Text())
	if answer == "a" && grants != nil {
		_, err := call(gate.Grant, &pb.GrantRequest{Session: session, Grants: grants})
		return err == nil, err
	}
	return answer == "y", nil
}

// run puts each command to the gate, then starts a new turn.
func run(commands []string) error {
	workspace, err := os.Getwd()
	if err != nil {
		return err
	}
	connection, err := grpc.NewClient(server, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return err
	}
	defer connection.Close()
	gate := pb.NewDecisionServiceClient(connection)

	for _, command := range commands {
		switch allowed, err := mayRun(gate, workspace, command); {
		case err != nil:
			return err
		case allowed:
			fmt.Printf("ran %q\n", command)
		default:
			fmt.Printf("skipped %q\n", command)
		}
	}
	_, err = call(gate.ResetTurn, &pb.ResetTurnRequest{Session: session})
	return err
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		log.Fatal("no decision: ", err)
	}
}
