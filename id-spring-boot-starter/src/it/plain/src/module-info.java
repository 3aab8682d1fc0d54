module plain {
    requires dev.sleet.hybrid;
}
