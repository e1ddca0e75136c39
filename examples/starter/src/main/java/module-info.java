/** Delete this file if you use only the class path. */
module com.example.starter {
    requires dev.yonder;
}
