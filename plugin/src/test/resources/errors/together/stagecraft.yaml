java_package: com.acme
