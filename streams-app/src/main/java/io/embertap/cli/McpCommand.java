package io.embertap.cli;

import static java.util.Objects.requireNonNullElse;

import io.embertap.mcp.StdioServer;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "mcp", description = "Lets an assistant read the service, as a Model Context Protocol server on stdio.")
final class McpCommand implements Callable<Integer> {
    @Mixin
    private ServiceOption service = new ServiceOption();

    @Override
    public Integer call() throws InterruptedException {
        StdioServer.serve(
                service.client(), requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "unknown"));
        return 0;
    }
}
