package forewarn;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.nio.channels.Channel;
import java.nio.channels.NetworkChannel;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Notices the processes that tests start, or talk to on this machine. Those may run or read any
 * part of the project, and we do not see it.
 */
final class OtherProcesses {
    private final ProjectClasses project;
    private final Queue<Process> children = new ConcurrentLinkedQueue<>();
    /** Each is a `Socket` or a `Channel`. */
    private final Queue<Object> connections = new ConcurrentLinkedQueue<>();
    /** The ports and socket files on which this JVM has listened. */
    private final Set<Object> ownEndpoints = ConcurrentHashMap.newKeySet();

    OtherProcesses(ProjectClasses project) {
        this.project = project;
    }

    void onStart(Process child) {
        if (!new Caller(project).runsSystemTool()) {
            children.add(child);
            Activities.addBlindSpot("ran another process");
        }
    }

    void onListen(Object server) {
        try {
            SocketAddress address = server instanceof ServerSocket
                    ? ((ServerSocket) server).getLocalSocketAddress()
                    : ((NetworkChannel) server).getLocalAddress();
            if (address != null) {
                ownEndpoints.add(endpointOf(address));
            }
        } catch (IOException closedAlready) {
            // Nobody can connect to it now.
        }
    }

    void onConnect(Object socket, SocketAddress address) {
        boolean isToOtherProcess = isLocal(address) && !ownEndpoints.contains(endpointOf(address));
        if (isToOtherProcess && !new Caller(project).isBuildTool()) {
            connections.add(socket);
            Activities.addBlindSpot("connected to another process");
        }
    }

    /** Returns why what starts now may use a process from earlier, or else null. */
    String lastingBlindSpot() {
        children.removeIf(child -> !child.isAlive());
        connections.removeIf(OtherProcesses::isClosed);
        if (!children.isEmpty()) {
            return "ran while another process was alive";
        }
        return connections.isEmpty() ? null : "ran while another process was connected";
    }

    private static boolean isClosed(Object socket) {
        if (socket instanceof Socket) {
            return ((Socket) socket).isClosed();
        }
        return !((Channel) socket).isOpen();
    }

    private static boolean isLocal(SocketAddress address) {
        if (!(address instanceof InetSocketAddress)) {
            return true;
        }
        InetAddress host = ((InetSocketAddress) address).getAddress();
        return host != null && (host.isLoopbackAddress() || host.isAnyLocalAddress());
    }

    private static Object endpointOf(SocketAddress address) {
        if (address instanceof InetSocketAddress) {
            return ((InetSocketAddress) address).getPort();
        }
        return address;
    }
}
