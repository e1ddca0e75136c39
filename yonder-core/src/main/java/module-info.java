/** One-sided communication, active messages and collectives between the processes of a job. */
module dev.yonder {
    requires jdk.net;
    requires static jdk.incubator.vector;
    requires static org.jspecify;

    exports dev.yonder;
    exports dev.yonder.data;
    exports dev.yonder.error;
}
